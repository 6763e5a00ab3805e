name: lbfgs
doc: Limited-memory BFGS, by the two-loop recursion.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithms 7.4 and 7.5
driver: line-search
params:
  memory: {default: 10, integer: true, min: 1, max: 1000, doc: pairs of s and y to keep}
  h0: {choices: [scaled, identity], doc: whether the starting matrix is I times the newest y's/y'y}
  skip: {default: 1e-14, min: 0, below: 1, doc: a pair is skipped unless the cosine of s and y exceeds this}
state:
  gamma: {shape: scalar, start: 1, doc: scale of the starting matrix}
history: {keep: memory, vectors: [S, Y], scalars: [rho]}
direction: |
  q = -g
  for i = newest..oldest:
    a[i] = rho[i]*(S[i]'*q)
    q = q - a[i]*Y[i]
  q = gamma*q
  for i = oldest..newest:
    b = rho[i]*(Y[i]'*q)
    q = q + (a[i] - b)*S[i]
  d = q
step: 1/norm(d) if k == 0 else 1
search: strong-wolfe
update: |
  if y'*s > skip*norm(s)*norm(y):
    remember S = s, Y = y, rho = 1/(y'*s)
    gamma = (y'*s)/(y'*y) if h0 == scaled else 1
properties:
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  curvature:
    optional: true
    claim: abs(g_new'*d) <= c2*abs(g'*d) if search == strong-wolfe else search != wolfe or g_new'*d >= c2*(g'*d)
  # d is -H*g for a symmetric H with H*y = s.
  secant:
    optional: true
    claim: Y[newest]'*d == -S[newest]'*g
  # With one pair, the matrix is the BFGS update of a multiple of I.
  one-pair:
    optional: true
    claim: stored > 1 or u*(w'*w) == w*(w'*u)
    where: |
      s = S[newest]
      y = Y[newest]
      V = I - y*s'/(y'*s)
      u = d + s*(s'*g)/(y'*s)
      w = V'*(V*g)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  scale-free-start, descends, rests-at-minimum, secant-equation, quadratic-termination, linear-rate]
