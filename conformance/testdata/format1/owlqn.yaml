format: 1
name: own-owlqn
doc: Orthant-wise limited-memory quasi-Newton, for a smooth function plus an L1 term.
source: Andrew and Gao, Scalable training of L1-regularized log-linear models, ICML 2007
driver: line-search

# Parameters, which --set NAME=VALUE changes.
params:
  memory: {default: 10, integer: true, min: 1, max: 1000, doc: pairs of s and y to keep}
  skip: {default: 1e-14, min: 0, below: 1, doc: a pair is skipped unless the cosine of s and y exceeds this}
  gamma: {default: 1e-4, above: 0, below: 1, doc: share of the predicted decrease that a step must achieve}
  beta: {default: 0.5, above: 0, below: 1, doc: factor that shortens a rejected step}
  alpha0: {default: 1, above: 0, doc: length of the very first trial step}
  decrease: {choices: [projected, linear], doc: "predict the decrease from the projected step, as the paper does, or from alpha*d, as its authors' code does"}

# Functions for every section.
define: |
  # Unpenalised coordinates are exempt from both projections.
  project(a, b) = a if sign(a) == sign(b) or l1 == 0 else 0

# What is kept from one iteration to the next: a scalar, a vector or a symmetric matrix.
state:
  scale: {shape: scalar, start: 1, doc: scale of the starting matrix}

# A queue, which remember adds to and for i = newest..oldest: loops over.
history: {keep: memory, vectors: [S, Y], scalars: [rho]}

# The direction d, from the point x, its value f and gradient g, and the count of steps k.
# a'*b is a scalar, a*b' a matrix, and a .* b a vector.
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

# The first step length to try.
step: alpha0/norm(d) if k == 0 else 1

# strong-wolfe (reads c1 and c2), backtracking (reads beta) or none.
search: backtracking

# The point at the step length alpha.
trial: project(x + alpha*d, xi)

# When backtracking stops. F is f with the L1 term, and F_new is its value at x_new.
accept: F_new <= F - gamma*(v'*(x_new - x) if decrease == projected else alpha*(v'*d))

# The new state, once a step is taken. Here s = x_new - x and y = g_new - g.
update: |
  if y'*s > skip*norm(s)*norm(y):
    remember S = s, Y = y, rho = 1/(y'*s)
    scale = (y'*s)/(y'*y)

# Claims that optbench check tests after each update, with an allowance for rounding.
properties:
  descent: pg'*d < 0
  decrease: F_new <= F
  orthant: all(x .* x_new >= 0 or l1 == 0)

# A spec may also have: pin, solves.
