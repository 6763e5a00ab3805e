name: lbfgs-cauchy
doc: L-BFGS-B 3.0, which finds the active bounds at the Cauchy point of its model, and then minimises that over the free unknowns.
source: Byrd, Lu, Nocedal and Zhu, SIAM Journal on Scientific Computing 16(5), 1995, with the projection of Morales and Nocedal, ACM TOMS 38(1), 2011
driver: line-search
params:
  memory: {default: 10, integer: true, min: 1, max: 1000, doc: pairs of s and y to keep}
  c1: {default: 1e-3}
  max_rounds: {default: 1000000}
state:
  theta: {shape: scalar, start: 1, doc: scale of the starting matrix}
history: {keep: memory, vectors: [S, Y], scalars: [sy]}
define: |
  clip(z) = min(max(z, lower), upper)
  # The longest step from z along v that stays within the bounds.
  room(z, v) = min((upper - z) ./ v if v > 0 else (lower - z) ./ v if v < 0 else inf)
  # The model's Hessian times v, in its compact form, with the middle matrix solved by blocks.
  along_s(v) = solve(T, theta*(S'*v) + L*((Y'*v) ./ sy))
  B(v) = theta*(v - S*along_s(v)) - Y*((L'*along_s(v) - Y'*v) ./ sy)
direction:
  model: |
    L = tril(S'*Y) - diag(sy)
    T = theta*(S'*S) + L*diag(1 ./ sy)*L'
  cauchy: |
    # The path clip(x - t*g) has a corner where each unknown reaches its bound.
    reach = (x - upper) ./ g if g < 0 else (x - lower) ./ g if g > 0 else 0 if x <= lower or x >= upper else inf
    t = 0
    corner = 0
    while t >= corner:
      v = -g if reach > t else 0
      Bv = B(v)
      least = t + max(-(g'*v + (clip(x - t*g) - x)'*Bv)/(v'*Bv), 0)
      corner = min(reach if reach > t else inf)
      # With no history the unknowns do not interact, so one round can pass many corners.
      if stored == 0:
        corner = max(max(reach if reach <= least else corner), corner)
      t = min(least, corner)
    cauchy = x - t*g if reach > t else upper if g < 0 else lower if g > 0 else x
  subspace: |
    free = 1 if reach > t else 0
    r = -free .* (g + B(cauchy - x))
    E = diag(sy) + Y'*diag(free)*Y/theta
    C = L - S'*diag(free)*Y
    b = solve(theta*(S'*diag(1 - free)*S) + C*solve(E, C'), theta*(S'*r) + C*solve(E, Y'*r))
    # With no history the Cauchy point is the model's minimum already.
    p = (r + free .* (Y*solve(E, C'*b - Y'*r)/theta + S*b))/theta if stored > 0 else 0
  projection: |
    z = clip(cauchy + p)
    if g'*(z - x) > 0:
      z = clip(cauchy + min(room(cauchy, p), 1)*p)
    d = z - x
    farthest = 1 if k == 0 and any(lower > -inf or upper < inf) else max(room(x, d), 1)
step: min(1/norm(d), farthest) if k == 0 and any(lower == -inf or upper == inf) else 1
longest: farthest
search: strong-wolfe
update: |
  if y'*s > -eps*(g'*s):
    remember S = s, Y = y, sy = y'*s
    theta = (y'*y)/(y'*s)
properties:
  descent: g'*d < 0
  feasible: all(lower <= z and z <= upper) and alpha <= farthest
  held: all(reach > t or z == cauchy)
  # p minimises the model over the free unknowns.
  stationary: free .* B(p) == r
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  descends, rests-at-minimum, secant-equation, quadratic-termination, linear-rate]
