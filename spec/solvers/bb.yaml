name: bb
doc: Gradient steps of Barzilai and Borwein's length, with a search that lets f rise for a while.
source: Raydan, SIAM Journal on Optimization 7(1), 1997
driver: line-search
params:
  memory: {default: 10, integer: true, min: 1, max: 1000, doc: earlier values of f that a step is compared with}
  c1: {default: 1e-4, above: 0, below: 1, doc: share of the predicted decrease that a step must achieve}
state:
  length: {shape: scalar, start: 1/norm(g), doc: the next first trial}
history: {keep: memory, scalars: [past]}
direction: |
  d = -g
  worst = f
  for i = newest..oldest:
    worst = max(worst, past[i])
step: length
search: backtracking
accept: f_new <= worst + c1*alpha*(g'*d)
update: |
  remember past = f
  length = (s'*s)/(y'*s) if y'*s > 0 else 2*alpha
properties:
  descent: g'*d < 0
  secant: y'*s <= 0 or length*(y'*s) == s'*s
  bounded: f_new <= worst
  non-monotone:
    optional: true
    claim: worst >= max(f, max(past[newest], past[oldest]))
  remembered:
    optional: true
    claim: past[newest] == f
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  scale-free-start, descends, rests-at-minimum, exact-on-parabola, linear-rate]
