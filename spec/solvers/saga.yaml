name: saga
doc: Stochastic gradient descent whose noise is cancelled against each row's last gradient. It takes an L1 term.
source: Defazio, Bach and Lacoste-Julien, NIPS 2014, equations 1 and 2, with a table that starts at 0 and holds one number for each row
driver: rows
params:
  rate: {default: 0, min: 0, doc: the step length; 0 takes one that is safe for the data}
state:
  known: {shape: per-row, start: 0, doc: the row's slope when it was last taken}
  average: {shape: vector, start: 0, doc: the mean of the gradients that those slopes give}
row: |
  weight = slope - known
  known = slope
update:
  length: |
    eta = rate if rate > 0 else 1/(2*smoothness)
  estimate: |
    v = g + average
    average = average + size/rows*g_loss
  move: |
    x_new = shrink(x - eta*v, eta*l1)
properties:
  running-mean: rows*average == rows*old(average) + size*g_loss
  exact-on-all-rows: size < rows or v == average + lambda .* x
  proximal: all(x_new - x + eta*v == -eta*l1 .* sign(x_new) if x_new != 0 else abs(x - eta*v) <= eta*l1)
traits: [offset-invariant, f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  rests-at-minimum, linear-rate]
