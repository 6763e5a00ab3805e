name: lbfgs-box
doc: Projected L-BFGS for bounds, which holds the unknowns that press on one and searches along the projected path. It is not L-BFGS-B.
source: the two-metric projection of Bertsekas, SIAM Journal on Control and Optimization 20(2), 1982, with the recursion of Nocedal and Wright, algorithm 7.4
driver: line-search
params:
  memory: {default: 10, integer: true, min: 1, max: 1000, doc: pairs of s and y to keep}
  skip: {default: 1e-14, min: 0, below: 1, doc: a pair is skipped unless the cosine of s and y exceeds this}
state:
  gamma: {shape: scalar, start: 1, doc: scale of the starting matrix}
history: {keep: memory, vectors: [S, Y], scalars: [rho]}
define: |
  # v, less the parts that would lead from x out of the bounds.
  inwards(v) = 0 if v < 0 and x <= lower or v > 0 and x >= upper else v
direction:
  free: |
    v = inwards(-g)
  two-loop: |
    q = v
    for i = newest..oldest:
      a[i] = rho[i]*(S[i]'*q)
      q = q - a[i]*Y[i]
    q = gamma*q
    for i = oldest..newest:
      b = rho[i]*(Y[i]'*q)
      q = q + (a[i] - b)*S[i]
  projection: |
    d = inwards(q) if v == -g else 0
step: 1/norm(d) if k == 0 else 1
# The strong conditions may hold nowhere on a path with corners.
search: wolfe
update: |
  # The pair is that of the unknowns that were free to move.
  y = y if d != 0 else 0
  if y'*s > skip*norm(s)*norm(y):
    remember S = s, Y = y, rho = 1/(y'*s)
    gamma = (y'*s)/(y'*y)
properties:
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  held: all(d == 0 or (x > lower or d > 0 and g <= 0) and (x < upper or d < 0 and g >= 0))
  # q is H*v for a symmetric H with H*y = s.
  secant:
    optional: true
    claim: Y[newest]'*q == S[newest]'*v
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  descends, rests-at-minimum, secant-equation, quadratic-termination, linear-rate]
