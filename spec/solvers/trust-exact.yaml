name: trust-exact
doc: A trust region whose step is the model's least point within it, and which therefore leaves a saddle.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithms 4.1 and 4.3, and the hard case of section 4.3
extends: trust-cg
params:
  accuracy: {default: 1e-3, above: 0, below: 1, doc: share of the radius by which a step may overshoot it before it is cut back}
  margin: {default: 1e-10, above: 0, doc: share of the shift by which it exceeds the least eigenvalue at first}
  max_rounds: {default: 100}
pin: {forcing: 0.5}
direction:
  step: |
    # Newton's iteration on the shift rises to its root from the least that makes the matrix definite.
    shift = 0
    definite = posdef(hessian)
    if not definite:
      shift = (1 + margin)*abs(least_eigenvalue(hessian)) + margin*norm(g)/radius
    d = -solve(hessian + shift*I, g)
    inside = definite and norm(d) <= radius
    if norm(d) > radius:
      u = solve(hessian + shift*I, d)
      while norm(d) > (1 + accuracy)*radius:
        shift = shift + (d'*d)/(d'*u)*(norm(d) - radius)/radius
        d = -solve(hessian + shift*I, g)
        u = solve(hessian + shift*I, d)
      d = radius/norm(d)*d
    else:
      if not definite:
        # The hard case: the gradient has next to no part in the direction that curves down most.
        z = least_eigenvector(hessian)
        root = sqrt((d'*z)^2 + radius^2 - d'*d)
        d = d + ((root if d'*z >= 0 else -root) - d'*z)*z
  model: |
    predicted = -(g'*d + d'*hessian*d/2)
properties:
  model: null
  cauchy: null
  # Theorem 4.1, for a step that may have been cut back.
  optimal: posdef(hessian + shift*I) and (shift == 0 or not inside)
  newton: not inside or hessian*d == -g
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  descends, rests-at-minimum, quadratic-rate]
