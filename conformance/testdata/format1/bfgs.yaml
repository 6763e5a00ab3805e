format: 1
name: own-bfgs
doc: The dense BFGS update, which is the Broyden family at phi = 1.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithm 6.1
driver: line-search

# Parameters, which --set NAME=VALUE changes.
params:
  phi: {default: 0.5, doc: 0 gives DFP and 1 gives BFGS}
  h0: {choices: [scaled, identity], doc: whether H is multiplied by y's/y'y just before its first update}
  skip: {default: 1e-14, min: 0, below: 1, doc: a pair is skipped unless the cosine of s and y exceeds this}

# Parameters that are fixed, and that the compiler folds away.
pin:
  phi: 1

# What is kept from one iteration to the next: a scalar, a vector or a symmetric matrix.
state:
  H: {shape: symmetric, start: I, doc: estimate of the inverse Hessian}
  updates: {shape: scalar, start: 0}

# The direction d, from the point x, its value f and gradient g, and the count of steps k.
# a'*b is a scalar, a*b' a matrix, and a .* b a vector.
direction: |
  d = -H*g

# The first step length to try.
step: 1/norm(d) if k == 0 else 1

# strong-wolfe (reads c1 and c2), backtracking (reads beta) or none.
search: strong-wolfe

# The new state, once a step is taken. Here s = x_new - x and y = g_new - g.
update: |
  curved = y'*s > skip*norm(s)*norm(y)
  if curved:
    if updates == 0 and h0 == scaled:
      H = (y'*s)/(y'*y)*H
    w = sqrt(y'*H*y) * (s/(y'*s) - H*y/(y'*H*y))
    H = H - (H*y*y'*H)/(y'*H*y) + (s*s')/(y'*s) + phi*w*w'
    updates = updates + 1

# Claims that optbench check tests after each update, with an allowance for rounding.
properties:
  secant: not curved or H*y == s
  positive-definite: phi < 0 or posdef(H)
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  curvature: abs(g_new'*d) <= c2*abs(g'*d)

# A spec may also have: define, solves, history, trial, accept.
