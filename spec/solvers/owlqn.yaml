name: owlqn
doc: Orthant-wise limited-memory quasi-Newton, for a smooth function plus an L1 term.
source: Andrew and Gao, Scalable training of L1-regularized log-linear models, ICML 2007
driver: line-search
params:
  memory: {default: 10, integer: true, min: 1, max: 1000, doc: pairs of s and y to keep}
  skip: {default: 1e-14, min: 0, below: 1, doc: a pair is skipped unless the cosine of s and y exceeds this}
  gamma: {default: 1e-4, above: 0, below: 1, doc: share of the predicted decrease that a step must achieve}
  beta: {default: 0.5, above: 0, below: 1, doc: factor that shortens a rejected step}
  alpha0: {default: 1, above: 0, doc: length of the very first trial step}
  decrease:
    choices: [projected, linear]
    doc: predict the decrease from the projected step, as the paper does, or from alpha*d, as its authors' code does
state:
  scale: {shape: scalar, start: 1, doc: scale of the starting matrix}
history: {keep: memory, vectors: [S, Y], scalars: [rho]}
define: |
  # Unpenalised coordinates are exempt from both projections.
  project(a, b) = a if sign(a) == sign(b) or l1 == 0 else 0
direction:
  pseudo-gradient: |
    left = g + l1 if x > 0 else g - l1
    right = g - l1 if x < 0 else g + l1
    pg = left if left > 0 else right if right < 0 else 0
    v = -pg
  two-loop: |
    q = v
    for i = newest..oldest:
      a[i] = rho[i]*(S[i]'*q)
      q = q - a[i]*Y[i]
    q = scale*q
    for i = oldest..newest:
      b = rho[i]*(Y[i]'*q)
      q = q + (a[i] - b)*S[i]
  projection: |
    d = project(q, v)
  orthant: |
    xi = sign(x) if x != 0 else sign(v)
step: alpha0/norm(d) if k == 0 else 1
search: backtracking
trial: project(x + alpha*d, xi)
accept: F_new <= F - gamma*(v'*(x_new - x) if decrease == projected else alpha*(v'*d))
update: |
  if y'*s > skip*norm(s)*norm(y):
    remember S = s, Y = y, rho = 1/(y'*s)
    scale = (y'*s)/(y'*y)
properties:
  descent: pg'*d < 0
  decrease: F_new <= F
  orthant: all(x .* x_new >= 0 or l1 == 0)
  least-subgradient:
    optional: true
    claim: pg == (g + l1 .* sign(x) if x != 0 else sign(g) .* max(abs(g) - l1, 0))
  # q is H*v for a symmetric H with H*y = s.
  secant:
    optional: true
    claim: Y[newest]'*q == S[newest]'*v
  # With one pair, the matrix is the BFGS update of a multiple of I.
  one-pair:
    optional: true
    claim: stored > 1 or u*(w'*w) == w*(w'*u)
    where: |
      s = S[newest]
      y = Y[newest]
      V = I - y*s'/(y'*s)
      u = q - s*(s'*v)/(y'*s)
      w = V'*(V*v)
traits: [offset-invariant, strictly-f-scale-invariant, strictly-x-scale-invariant, order-invariant, sign-invariant, descends,
  rests-at-minimum, secant-equation, quadratic-termination, linear-rate]
