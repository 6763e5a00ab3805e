name: admm
doc: The alternating direction method of multipliers, which splits f from the penalty. A loss that is not quadratic is taken by its Taylor model at x.
source: Boyd, Parikh, Chu, Peleato and Eckstein, Foundations and Trends in Machine Learning 3(1), 2011, sections 3.1.1, 3.4 and 6.3, with the weight of McCann and Wohlberg, IEEE Open Journal of Signal Processing 5, 2024; x is their z, and u their y
driver: line-search
assumes: [convex]
params:
  rho: {default: 0, min: 0, doc: "the weight of the augmented term; 0 adapts it, and puts it on the unknowns that the term has moved"}
  relax: {default: 1, above: 0, below: 2, doc: over-relaxation; 1 is none}
  slack: {default: 1e-12, above: 0, max: 1, doc: "the share of an adapted weight that the other unknowns get, such as an intercept"}
  max_rounds: {default: 1000}
define: |
  moved(v) = prox(v, 1/weight) != v
  # The model's curvature along p, times the square of p's length.
  bend(p) = p'*(hessian*p + D .* p)
state:
  u: {shape: vector, start: 0, doc: the multipliers}
  weight: {shape: scalar, start: "rho if rho > 0 else sum(diag(hessian))/n if sum(diag(hessian)) > 0 else 1"}
  share: {shape: vector, start: "1 if rho > 0 or moved(x - g/weight) else slack", doc: each unknown's share of the weight}
  due: {shape: scalar, start: 0, doc: the step that next adapts the weight}
direction:
  smooth: |
    r = weight
    D = r*share
    w = x - solve(hessian + diag(D), g + u)
  penalised: |
    v = x + relax*(w - x) + u/r
    z = prox(v, 1/r)
  safeguard: |
    if rho == 0:
      # Where a loss is flat, only the weight holds the step back. Each round doubles the model's curvature along the step.
      while not (gradient(z) - g)'*(z - x) <= 1.5*bend(z - x):
        more = bend(z - x)/((z - x)'*(z - x))
        r = r + more
        D = D + more
        w = x - solve(hessian + diag(D), g + u)
        v = x + relax*(w - x) + u/r
        z = prox(v, 1/r)
search: none
trial: z
update:
  split: |
    share = 1 if z != v else share
  balance: |
    # Ever more seldom, the weight becomes the multipliers' change over the point's.
    weight = r
    if rho == 0 and k >= due:
      change = norm(r*(v - z) - u)
      move = norm(share .* (z - x))
      weight = max(change/move, r/10) if change < 10*r*move else 10*r
      due = k + 1 + floor(k/4)
  multipliers: |
    u = r*(v - z)
properties:
  # w minimises the model of f plus the augmented term.
  stationary: g + hessian*(w - x) == -D .* (w - x) - old(u)
  # u is a subgradient of the penalty at the new point.
  multiplier: x_new == prox(x_new + u/r, 1/r)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  rests-at-minimum, linear-rate]
