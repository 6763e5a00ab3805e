name: trust-box
doc: A trust region for bounds, which goes from a projected Cauchy point by conjugate gradients on the free unknowns. It needs only products with the Hessian.
source: Lin and Moré, SIAM Journal on Optimization 9(4), 1999, with one face in each iteration and no preconditioner; the allowance for rounding is from Conn, Gould and Toint, Trust-Region Methods, section 17.4.2
driver: line-search
params:
  first_radius: {default: 1, above: 0, doc: the radius at the start}
  eta: {default: 1e-4, min: 0, below: 0.25, doc: share of the predicted decrease that a step must achieve}
  mu: {default: 0.01, above: 0, below: 0.5, doc: share of its first-order decrease that the model must achieve along a projected path}
  forcing: {default: 0.1, above: 0, below: 1, doc: the greatest share of the projected gradient that a step inside the region may leave unexplained}
  rounding: {default: 2e-15, min: 0, doc: "this times |f| is added to both the actual and the predicted decrease"}
  max_rounds: {default: 10000}
state:
  radius: {shape: scalar, start: first_radius}
define: |
  # The move from x to the point within the bounds that is nearest to x + v.
  projected(v) = min(max(v, lower - x), upper - x)
direction:
  cauchy: |
    v = 0 if g > 0 and x <= lower or g < 0 and x >= upper else -g
    bend = v'*(hessian*v)
    t = min(radius/norm(v), (v'*v)/bend if bend > 0 else inf)
    c = projected(t*v)
    Bc = hessian*c
    while g'*c + c'*Bc/2 > mu*(g'*c):
      t = t/4
      c = projected(t*v)
      Bc = hessian*c
  face: |
    free = 1 if c > lower - x and c < upper - x else 0
    slope = g + Bc
    tolerance = min(forcing, sqrt(norm(v)))*norm(v)
    z = c
    r = free .* slope
    p = -r
    inside = norm(r) > 0
    while inside and norm(r) > tolerance:
      Bp = free .* (hessian*p)
      bend = p'*Bp
      a = (r'*r)/bend
      inside = bend > 0 and norm(z + a*p) < radius
      if not inside:
        a = (sqrt((z'*p)^2 + (p'*p)*max(radius^2 - z'*z, 0)) - z'*p)/(p'*p)
      z = z + a*p
      next = r + a*Bp
      p = (next'*next)/(r'*r)*p - next
      r = next
  path: |
    u = 1
    d = projected(z)
    Bd = hessian*d
    while (slope + (Bd - Bc)/2)'*(d - c) > mu*min(slope'*(d - c), 0):
      u = u/2
      d = projected(c + u*(z - c))
      Bd = hessian*d
  model: |
    predicted = -(g + Bd/2)'*d
    noise = rounding*abs(f)
accept: f - f_new + noise > eta*(predicted + noise)
reject: radius = norm(d)/4
update: |
  ratio = (f - f_new + noise)/(predicted + noise)
  if ratio < 1/4:
    radius = norm(d)/2
  if ratio > 3/4:
    radius = max(radius, 4*norm(d))
properties:
  within: norm(d) <= old(radius)
  feasible: all(lower <= x + d and x + d <= upper)
  model: predicted == -(g'*d + d'*hessian*d/2)
  decrease: f_new <= f + noise
  cauchy: predicted >= -(g'*c + c'*hessian*c/2) and predicted >= -mu*(g'*c)
traits: [offset-invariant, origin-invariant, rotation-invariant, descends, rests-at-minimum, superlinear-rate]
