name: broyden
doc: The Broyden family of dense quasi-Newton updates, from DFP at phi = 0 to BFGS at phi = 1.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, section 6.3, in inverse form
driver: line-search
params:
  phi: {default: 0.5, doc: 0 gives DFP and 1 gives BFGS}
  h0: {choices: [scaled, identity], doc: whether H is multiplied by y's/y'y just before its first update}
  first_trial:
    choices: [unit, interpolated]
    doc: "interpolated is the least of 1 and 1.01 times the length that would repeat the last decrease on a parabola, as in equation 3.60 and SciPy"
  skip: {default: 1e-14, min: 0, below: 1, doc: a pair is skipped unless the cosine of s and y exceeds this}
  on_skip: {choices: [keep, reset], doc: whether a skipped pair also sets H back to I}
  reset_after: {default: 0, integer: true, min: 0, doc: "H is set back to I after so many updates; 0 is never, and R's optim has 2n + 1"}
state:
  H: {shape: symmetric, start: I, doc: estimate of the inverse Hessian}
  updates: {shape: scalar, start: 0}
direction: |
  d = -H*g
step: (1 if first_trial == unit or f == f_old else min(1, 2.02*(f - f_old)/(g'*d))) if k > 0 else 1/norm(d) if first_trial == unit else min(1, 1.01/norm(d))
search: strong-wolfe
update: |
  curved = y'*s > skip*norm(s)*norm(y)
  if curved:
    if updates == 0 and h0 == scaled:
      H = (y'*s)/(y'*y)*H
    w = sqrt(y'*H*y) * (s/(y'*s) - H*y/(y'*H*y))
    H = H - (H*y*y'*H)/(y'*H*y) + (s*s')/(y'*s) + phi*w*w'
    updates = updates + 1
  if reset_after > 0 and updates == reset_after or on_skip == reset and not curved:
    H = I
    updates = 0
properties:
  secant: not curved or H*y == s or reset_after > 0 and H == I
  positive-definite: phi < 0 or posdef(H)
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  curvature:
    optional: true
    claim: abs(g_new'*d) <= c2*abs(g'*d) if search == strong-wolfe else search != wolfe or g_new'*d >= c2*(g'*d)
  # The mean of BFGS's product form and DFP's update, of any multiple of the old H.
  family:
    optional: true
    claim: not curved or A*sum(diag(M)) == M*sum(diag(A)) or reset_after > 0 and H == I
    where: |
      B = old(H)
      V = I - y*s'/(y'*s)
      M = phi*V'*B*V + (1 - phi)*(B - B*y*y'*B/(y'*B*y))
      A = H - s*s'/(y'*s)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, affine-invariant,
  scale-free-start, descends, rests-at-minimum, secant-equation, quadratic-termination, superlinear-rate]
