name: lbfgs-preconditioned
doc: L-BFGS in coordinates that make a linear model's Hessian nearly I, so that its first trial is Newton's step.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithms 7.4 and 7.5, with the change of variables of section 5.1
extends: lbfgs
params:
  precondition: {default: yes}
step: 1
traits: [offset-invariant, origin-invariant, rotation-invariant, descends, rests-at-minimum, secant-equation,
  quadratic-termination, linear-rate]
