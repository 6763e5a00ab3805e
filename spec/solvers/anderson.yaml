name: anderson
doc: Anderson's acceleration of gradient descent, which falls back on the plain step when it gives no descent.
source: Walker and Ni, SIAM Journal on Numerical Analysis 49(4), 2011, algorithm AA and section 3, for the map x - mixing*g
driver: line-search
params:
  memory: {default: 5, integer: true, min: 1, max: 1000, doc: pairs of s and y to keep}
  rate: {default: 0, min: 0, doc: "a fixed mixing factor; 0 takes y's/y'y of the last step"}
  ridge: {default: 1e-10, min: 0, doc: share of its diagonal that is added to Y'*Y}
state:
  spectral: {shape: scalar, start: 1/norm(g), doc: the mixing factor when there is no fixed one}
history: {keep: memory, vectors: [S, Y]}
direction: |
  mixing = rate if rate > 0 else spectral
  # The weights minimise norm(g - Y*w).
  w = solve(Y'*Y + ridge*diag(diag(Y'*Y)), Y'*g)
  left = g - Y*w
  q = -S*w - mixing*left
  d = q if g'*q < 0 else -mixing*g
search: wolfe
update: |
  if y'*s > 0:
    remember S = s, Y = y
    spectral = (y'*s)/(y'*y)
properties:
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  least-squares:
    optional: true
    claim: Y'*g == Y'*(Y*w) + ridge*diag(Y'*Y) .* w and left + Y*w == g
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  descends, rests-at-minimum, secant-equation, linear-rate]
