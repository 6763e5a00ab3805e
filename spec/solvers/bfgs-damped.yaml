name: bfgs-damped
doc: BFGS with Powell's damping, which keeps H positive definite under a plain backtracking search.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, procedure 18.2, in inverse form
driver: line-search
params:
  least: {default: 0.2, above: 0, below: 1, doc: least share of the model's curvature along s that an update keeps}
  h0: {choices: [scaled, identity], doc: whether H is multiplied by y's/y'y just before its first update}
state:
  H: {shape: symmetric, start: I, doc: estimate of the inverse Hessian}
direction: |
  d = -H*g
step: 1/norm(d) if k == 0 else 1
search: backtracking
update: |
  # B is the inverse of H, and s = -alpha*H*g.
  Bs = -alpha*g
  if k == 0 and h0 == scaled and y'*s > 0:
    H = (y'*s)/(y'*y)*H
    Bs = (y'*y)/(y'*s)*Bs
  theta = 1 if y'*s >= least*(s'*Bs) else (1 - least)*(s'*Bs)/(s'*Bs - y'*s)
  r = theta*y + (1 - theta)*Bs
  if r'*s > 0:
    rho = 1/(r'*s)
    H = (I - rho*s*r')*H*(I - rho*r*s') + rho*s*s'
properties:
  secant: r'*s <= 0 or H*r == s
  damped: r'*s >= least*(s'*Bs)
  positive-definite: posdef(H)
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  inverse:
    optional: true
    claim: k == 0 or x + old(H)*Bs == x_new
  least-damping:
    optional: true
    claim: r == y or y'*s < least*(s'*Bs) and r'*s == least*(s'*Bs)
  # The product form multiplied out, for any multiple of the old H.
  bfgs:
    optional: true
    claim: r'*s <= 0 or A*sum(diag(M)) == M*sum(diag(A))
    where: |
      B = old(H)
      M = B + (r'*B*r)/(r'*s)^2*s*s' - (s*r'*B + B*r*s')/(r'*s)
      A = H - s*s'/(r'*s)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, affine-invariant,
  scale-free-start, descends, rests-at-minimum, secant-equation, quadratic-termination, superlinear-rate]
