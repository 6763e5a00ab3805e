name: gamma
doc: Independent gamma variables, whose shapes Newton's method finds.
driver: em
support: a > 0
component:
  k: {shape: vector}
  theta: {shape: vector}
start: |
  k = 1 + average^2 ./ (variance + 1e-3*average^2)
  theta = centre ./ k
density: |
  logp = sum((k - 1) .* log(a) - a ./ theta - k .* log(theta) - lgamma(k))
maximise: |
  gap = max(log(mean(a)) - mean(log(a)), 1e-4)
  k = 0.5 ./ gap
  miss = log(k) - digamma(k) - gap
  while any(abs(miss) > 1e-9*gap):
    k = k - miss ./ (1 ./ k - polygamma(1, k))
    miss = log(k) - digamma(k) - gap
  theta = mean(a) ./ k
collapsed: any(k > 4999)
properties:
  rising-likelihood: f_new <= f
