name: lbfgs-fixed
doc: L-BFGS with a fixed step length and no search, as PyTorch's is by default. It may diverge.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithm 7.4, with the first step and the test of a pair from PyTorch's LBFGS
extends: lbfgs
pin: {skip: 0}
params:
  memory: {default: 100}
  rate: {default: 1, above: 0, doc: the step length}
  floor: {default: 1e-10, min: 0, doc: a pair is skipped unless y's exceeds this}
step: rate*min(1, 1/sum(abs(g))) if k == 0 else rate
search: none
update: |
  if y'*s > floor:
    remember S = s, Y = y, rho = 1/(y'*s)
    gamma = (y'*s)/(y'*y) if h0 == scaled else 1
properties: {decrease: null, curvature: null}
traits: [offset-invariant, origin-invariant, rotation-invariant, descends, rests-at-minimum, secant-equation,
  quadratic-termination, linear-rate]
