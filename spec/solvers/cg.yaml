name: cg
doc: Nonlinear conjugate gradients, by default with the Polak-Ribière coefficient kept from going negative.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, equations 5.41, 5.44 to 5.46 and 5.49
driver: line-search
params:
  coefficient:
    choices: [polak-ribiere-plus, polak-ribiere, fletcher-reeves, hestenes-stiefel, dai-yuan, beale-sorenson]
    doc: the formula for the last direction's weight in the next; beale-sorenson is hestenes-stiefel with the safeguards of R's optim
  period: {default: 0, integer: true, min: 0, doc: it starts afresh along -g after every so many steps; 0 is never}
  period_from: {choices: [start, restart], doc: "restart counts the period anew from any step along -g, as R's optim does"}
  c2: {default: 0.1, above: 0, below: 1, doc: share of the slope that a step may leave}
state:
  p: {shape: vector, start: 0, doc: the last direction}
  b: {shape: scalar, start: 0, doc: its weight in the next}
  gain: {shape: scalar, start: 0, doc: first-order decrease of the last step}
  since_restart: {shape: scalar, start: 0, doc: "the steps from the last along -g on, if the period counts from that"}
direction: |
  q = b*p - g
  d = -g if period > 0 and (k == period*floor(k/period) if period_from == start else since_restart == period) else q if g'*q < 0 else -g
step: 1/norm(d) if k == 0 else gain/(g'*d)
search: strong-wolfe
update: |
  b = (max((g_new'*y)/(g'*g), 0) if coefficient == polak-ribiere-plus else
       (g_new'*y)/(g'*g) if coefficient == polak-ribiere else
       (g_new'*g_new)/(g'*g) if coefficient == fletcher-reeves else
       (g_new'*y)/(y'*d) if coefficient == hestenes-stiefel else
       (g_new'*g_new)/(y'*d) if coefficient == dai-yuan else
       0 if g_new'*y <= 0 else (g_new'*y)/(y'*d) if y'*d > 0 else 1)
  p = d
  gain = alpha*(g'*d)
  if period_from == restart:
    since_restart = 1 if norm(d + g) == 0 else since_restart + 1
properties:
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  curvature:
    optional: true
    claim: abs(g_new'*d) <= c2*abs(g'*d) if search == strong-wolfe else search != wolfe or g_new'*d >= c2*(g'*d)
  recurrence:
    optional: true
    claim: p == d and (d == q or d == -g and (g'*q >= 0 or period > 0))
    where: |
      q = old(b)*old(p) - g
  polak-ribiere:
    optional: true
    claim: coefficient != polak-ribiere-plus or b*(g'*g) == max(g_new'*g_new - g_new'*g, 0)
  other-coefficients:
    optional: true
    claim: >-
      (coefficient != polak-ribiere or b*(g'*g) == g_new'*g_new - g_new'*g) and
      (coefficient != fletcher-reeves or b*norm(g)^2 == norm(g_new)^2) and
      (coefficient != hestenes-stiefel or y'*d == 0 or y'*(b*d) == y'*g_new) and
      (coefficient != dai-yuan or y'*d == 0 or y'*(b*d) == norm(g_new)^2) and
      (coefficient != beale-sorenson or y'*d <= 0 or y'*(b*d) == max(y'*g_new, 0))
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  descends, rests-at-minimum, quadratic-termination, linear-rate]
