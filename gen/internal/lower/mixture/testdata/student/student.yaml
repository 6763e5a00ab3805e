name: student
doc: A mixture of t distributions with fixed degrees of freedom, and no normalising constant.
driver: em
params:
  ν: {default: 4, above: 0}
component:
  type: {shape: vector}
  Σ: {shape: symmetric}
start: |
  type = centre
  Σ = diag(spread + 0.1)
density: |
  δ = (a - type)'*solve(Σ, a - type)
  logp = -(logdet(Σ) + (ν + n)*log1p(δ/ν))/2
maximise: |
  u = (ν + n)/(ν + δ)
  type = mean(u*a)/mean(u)
  Σ = mean(u*(a - type)*(a - type)') + I/(10 + count)
