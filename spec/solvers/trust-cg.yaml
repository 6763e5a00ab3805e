name: trust-cg
doc: A trust region whose step is Steihaug's conjugate gradients, and which needs only products with the Hessian.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithms 4.1 and 7.2
driver: line-search
params:
  first_radius: {default: 1, above: 0, doc: the radius at the start}
  max_radius: {default: 1e100, above: 0, doc: the greatest radius}
  eta: {default: 0.15, min: 0, below: 0.25, doc: share of the predicted decrease that a step must achieve}
  forcing: {default: 0.5, above: 0, below: 1, doc: the greatest share of the gradient that a step inside the region may leave unexplained}
  max_rounds: {default: 10000}
state:
  radius: {shape: scalar, start: first_radius}
direction:
  step: |
    tolerance = min(forcing, sqrt(norm(g)))*norm(g)
    d = 0
    r = g
    p = -g
    inside = norm(r) > 0
    while inside and norm(r) > tolerance:
      Bp = hessian*p
      bend = p'*Bp
      a = (r'*r)/bend
      inside = bend > 0 and norm(d + a*p) < radius
      if not inside:
        # The line meets the boundary twice. Behind d is the lower only where the model curves down steeply.
        root = sqrt((d'*p)^2 + (p'*p)*(radius^2 - d'*d))
        a = ((-root if -bend*(d'*p) > (r'*r)*(p'*p) else root) - d'*p)/(p'*p)
      d = d + a*p
      next = r + a*Bp
      p = (next'*next)/(r'*r)*p - next
      r = next
  model: |
    predicted = -(g + r)'*d/2
accept: f - f_new > eta*predicted
reject: radius = radius/4
update: |
  if f - f_new < predicted/4:
    radius = radius/4
  if f - f_new > 3/4*predicted and not inside:
    radius = min(2*radius, max_radius)
properties:
  within: norm(d) <= old(radius)
  boundary: inside or norm(d) == old(radius)
  model: predicted == -(g'*d + d'*hessian*d/2)
  decrease: f_new < f
  # Lemma 4.3: it does as well as the Cauchy point.
  cauchy: predicted >= norm(g)*min(old(radius), norm(g)^2/norm(hessian*g))/2
traits: [offset-invariant, origin-invariant, rotation-invariant, descends, rests-at-minimum, superlinear-rate]
