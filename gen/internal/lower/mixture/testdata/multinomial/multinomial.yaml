name: multinomial
doc: A mixture of multinomials, for rows of counts. f leaves out the multinomial coefficients.
driver: em
storage: sparse
support: a >= 0
component:
  p: {shape: vector, doc: probability}
start: |
  w = centre + average + 1e-12
  p = w/sum(w)
density: |
  logp = a'*log(p)
maximise: |
  w = max(mean(a), 1e-300)
  p = w/sum(w)
properties:
  rising-likelihood: f_new <= f
  distribution: sum(p) == 1
