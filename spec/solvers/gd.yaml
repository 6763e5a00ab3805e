name: gd
doc: Gradient descent, with a line search or at a fixed rate.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, sections 3.3 and 3.5
driver: line-search
params:
  rate: {default: 0, min: 0, doc: a fixed step length; 0 asks for a line search}
state:
  gain: {shape: scalar, start: 0, doc: first-order decrease of the last step}
direction: |
  d = -g
step: rate if rate > 0 else 1/norm(d) if k == 0 else gain/(g'*d)
search: none if rate > 0 else strong-wolfe
update: |
  gain = alpha*(g'*d)
properties:
  descent: g'*d < 0
  decrease: rate > 0 or f_new <= f + c1*alpha*(g'*d)
  curvature:
    optional: true
    claim: abs(g_new'*d) <= c2*abs(g'*d) if search == strong-wolfe else search != wolfe or g_new'*d >= c2*(g'*d)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  descends, rests-at-minimum, linear-rate]
