name: em-bernoulli
doc: Expectation-maximisation for a mixture of independent Bernoulli variables, at the cost of the non-zeros.
source: Bishop, Pattern Recognition and Machine Learning, section 9.3.3
driver: em
storage: sparse
support: a == 0 or a == 1
params:
  floor: {default: 1e-9, above: 0, below: 0.5, doc: least distance of a probability from 0 and from 1}
component:
  p: {shape: vector, doc: probability of a 1}
start: |
  # EM can hardly leave 0 or 1, so each centre is drawn towards the data's average.
  p = min(max((centre + average)/2, floor), 1 - floor)
density: |
  logp = seen'*(a .* log(p) + (1 - a) .* log1p(-p))
maximise: |
  p = min(max(mean(a if seen == 1 else p), floor), 1 - floor)
properties:
  rising-likelihood: f_new <= f
  probabilities: all(p > 0 and p < 1)
