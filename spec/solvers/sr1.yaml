name: sr1
doc: The symmetric rank-one update, which falls back on steepest descent when H gives no descent.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, equations 6.25 and 6.26
driver: line-search
params:
  skip: {default: 1e-8, min: 0, below: 1, doc: a pair is skipped unless the cosine of s - H*y and y exceeds this in size}
state:
  H: {shape: symmetric, start: I, doc: "estimate of the inverse Hessian, which may be indefinite"}
  scale: {shape: scalar, start: 1/norm(g), doc: length of a steepest-descent step for each unit of gradient}
direction: |
  descends = g'*H*g > 0
  d = -H*g if descends else -scale*g
step: scale if k == 0 else 1
search: strong-wolfe
update: |
  scale = (y'*s)/(y'*y)
  if k == 0 or not descends:
    # Half the usual scale, since the whole of it would make r'*y zero.
    H = scale/2*I
  r = s - H*y
  updated = abs(r'*y) > skip*norm(r)*norm(y)
  if updated:
    H = H + (r*r')/(r'*y)
properties:
  secant: not updated or H*y == s
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  curvature:
    optional: true
    claim: abs(g_new'*d) <= c2*abs(g'*d) if search == strong-wolfe else search != wolfe or g_new'*d >= c2*(g'*d)
  quasi-newton:
    optional: true
    claim: g'*old(H)*g <= 0 or d == -old(H)*g
  rank-one:
    optional: true
    claim: k == 0 or g'*old(H)*g <= 0 or not updated or E*(y'*E*y) == (E*y)*(E*y)'
    where: |
      E = H - old(H)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  descends, rests-at-minimum, secant-equation, superlinear-rate]
