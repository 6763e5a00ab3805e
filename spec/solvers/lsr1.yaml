name: lsr1
doc: The limited-memory symmetric rank-one update in compact form, which falls back on steepest descent when it gives no descent.
source: Byrd, Nocedal and Schnabel, Mathematical Programming 63, 1994, section 5, in inverse form
driver: line-search
params:
  memory: {default: 5, integer: true, min: 1, max: 1000, doc: pairs of s and y to keep}
  skip: {default: 1e-8, min: 0, below: 1, doc: a pair is skipped unless the cosine of s - H*y and y exceeds this in size}
  share: {default: 0.5, above: 0, below: 1, doc: "share of y's/y'y that scales the starting matrix; at 1 the update would break down"}
state:
  gamma: {shape: scalar, start: 1/norm(g), doc: scale of the starting matrix}
history: {keep: memory, vectors: [S, Y]}
direction: |
  R = triu(S'*Y)
  W = S - gamma*Y
  H = gamma*I + W*solve(R + R' - diag(diag(R)) - gamma*Y'*Y, W')
  q = -H*g
  descends = g'*q < 0
  d = q if descends else -gamma*g
search: strong-wolfe
update: |
  r = s - H*y
  if abs(r'*y) > skip*norm(r)*norm(y):
    remember S = s, Y = y
  if y'*s > 0:
    gamma = share*(y'*s)/(y'*y)
properties:
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  curvature:
    optional: true
    claim: abs(g_new'*d) <= c2*abs(g'*d) if search == strong-wolfe else search != wolfe or g_new'*d >= c2*(g'*d)
  # q is -H*g for a symmetric H with H*y = s.
  secant:
    optional: true
    claim: Y[newest]'*q == -S[newest]'*g
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  descends, rests-at-minimum, secant-equation, linear-rate]
