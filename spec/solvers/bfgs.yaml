name: bfgs
doc: The dense BFGS update, which is the Broyden family at phi = 1.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithm 6.1
extends: broyden
pin: {phi: 1}
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, affine-invariant,
  scale-free-start, descends, rests-at-minimum, secant-equation, quadratic-termination, superlinear-rate]
