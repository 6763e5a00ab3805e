name: svrg
doc: Stochastic gradient descent whose noise is cancelled against a point at which the whole gradient is known. It takes an L1 term.
source: Johnson and Zhang, NIPS 2013, figure 1, option I, with the proximal step of Xiao and Zhang, SIAM Journal on Optimization 24(4), 2014
driver: rows
params:
  rate: {default: 0, min: 0, doc: the step length; 0 takes one that is safe for the data}
state:
  anchor: {shape: vector, start: 0, doc: the point at which the epoch began}
  whole: {shape: vector, start: 0, doc: the mean gradient of all the rows there}
epoch: |
  anchor = x
  whole = g
update:
  length: |
    eta = rate if rate > 0 else 1/(2*smoothness)
  estimate: |
    v = g - gradient(anchor) + whole
  move: |
    x_new = shrink(x - eta*v, eta*l1)
properties:
  exact-at-anchor: any(x != anchor) or v == whole
  anchored: epoch != floor(epoch) or anchor == x
  proximal: all(x_new - x + eta*v == -eta*l1 .* sign(x_new) if x_new != 0 else abs(x - eta*v) <= eta*l1)
traits: [offset-invariant, f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  rests-at-minimum, linear-rate]
