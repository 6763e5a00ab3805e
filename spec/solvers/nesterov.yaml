name: nesterov
doc: Nesterov's accelerated gradient, with backtracking and adaptive restart.
source: Beck and Teboulle, SIAM Journal on Imaging Sciences 2(1), 2009, section 4; the restart is O'Donoghue and Candès's, 2015
driver: line-search
params:
  grow: {default: 1.1, min: 1, doc: factor on the last step length that gives the next first trial}
state:
  t: {shape: scalar, start: 1}
  last: {shape: vector, start: 0, doc: the last step}
  length: {shape: scalar, start: 1/norm(g), doc: the next first trial}
direction: |
  t_new = (1 + sqrt(1 + 4*t^2))/2
  z = x + (t - 1)/t_new*last
  fz = value(z)
  gz = gradient(z)
step: length
search: backtracking
trial: z - alpha*gz
accept: f_new <= fz + gz'*(x_new - z) + (x_new - z)'*(x_new - z)/(2*alpha)
update: |
  t = 1 if (z - x_new)'*s > 0 else t_new
  last = s
  length = grow*alpha
properties:
  below-probe: f_new <= fz
  momentum:
    optional: true
    claim: t_new^2 - t_new == old(t)^2
  extrapolation:
    optional: true
    claim: t_new*(z - x) == (old(t) - 1)*old(last) and last == s
  # Either of O'Donoghue and Candès's tests may end the momentum.
  restart:
    optional: true
    claim: t == t_new or t == 1 and ((z - x_new)'*s > 0 or F_new > F)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  rests-at-minimum, linear-rate]
