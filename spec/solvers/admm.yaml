name: admm
doc: The alternating direction method of multipliers, which splits f from the penalty. A loss that is not quadratic is taken by its Taylor model at x.
source: Boyd, Parikh, Chu, Peleato and Eckstein, Foundations and Trends in Machine Learning 3(1), 2011, sections 3.1.1, 3.4.1, 3.4.3 and 6.3; x is their z
driver: line-search
assumes: [convex, well-scaled]
params:
  rho: {default: 0, min: 0, doc: "the weight of the augmented term; 0 takes the mean of the Hessian's diagonal, or more where the model needs it"}
  relax: {default: 1, above: 0, below: 2, doc: over-relaxation; 1 is none}
state:
  u: {shape: vector, start: 0, doc: the multipliers over weight}
  weight: {shape: scalar, start: "rho if rho > 0 else sum(diag(hessian))/n if sum(diag(hessian)) > 1e-8*norm(g) else 1"}
direction:
  smooth: |
    r = weight
    w = x - solve(hessian + r*I, g + weight*u)
  relaxation: |
    v = x + relax*(w - x)
  penalised: |
    z = prox(v + u, 1/r)
  safeguard: |
    next = r
    if rho == 0:
      # Where a loss is flat, only the weight holds the step back. It must make up for the curvature that the model misses.
      while not (gradient(z) - g)'*(z - x) <= (z - x)'*(hessian*(z - x) + r*(z - x)):
        r = 2*r
        w = x - solve(hessian + r*I, g + weight*u)
        v = x + relax*(w - x)
        z = prox(v + weight/r*u, 1/r)
      next = max(sum(diag(hessian))/n, r/2 if any(z != x) else r)
search: none
trial: z
update: |
  u = weight/next*u + r/next*(v - z)
  weight = next
properties:
  # w minimises the model of f plus the augmented term.
  stationary: g + hessian*(w - x) == -r*(w - x) - old(weight)*old(u)
  # weight*u is a subgradient of the penalty at the new point.
  multiplier: x_new == prox(x_new + u, 1/weight)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  rests-at-minimum, linear-rate]
