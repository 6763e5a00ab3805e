name: sgd
doc: Stochastic gradient descent on rows or mini-batches, with a decay schedule and momentum.
source: Bottou, Curtis and Nocedal, Optimization Methods for Large-Scale Machine Learning, 2018, sections 4 and 7.1
driver: rows
params:
  rate: {default: 0, min: 0, doc: the first step length; 0 takes one that is safe for the data}
  schedule:
    choices: [inverse, inverse-sqrt, exponential, constant]
    doc: how the step length falls with decay times the epochs so far
  decay: {default: 0.5, min: 0, doc: how fast the step length falls}
  momentum: {default: 0, min: 0, below: 1, doc: share of the last step's velocity that is kept}
  momentum_form: {choices: [heavy-ball, nesterov], doc: "nesterov steps along the gradient plus momentum times the new velocity, as in Sutskever and others, 2013"}
  coupled_weight_decay: {default: 0, min: 0, doc: "this times x is added to the gradient, as PyTorch's weight_decay is"}
define: |
  decayed(g) = g + coupled_weight_decay*x
state:
  v: {shape: vector, start: 0, doc: the velocity}
update:
  length: |
    first = rate if rate > 0 else (1 - momentum)/smoothness
    t = decay*epoch
    eta = (first/(1 + t) if schedule == inverse else
           first/sqrt(1 + t) if schedule == inverse-sqrt else
           first*exp(-t) if schedule == exponential else first)
  move: |
    v = momentum*v + decayed(g)
    x_new = x - eta*(v if momentum_form == heavy-ball else decayed(g) + momentum*v)
properties:
  descent: momentum > 0 and k > 0 or coupled_weight_decay > 0 or g'*(x_new - x) <= 0
  bounded-rate: momentum > 0 or coupled_weight_decay > 0 or norm(x_new - x) <= (rate if rate > 0 else 1/smoothness)*norm(g)
  velocity:
    optional: true
    claim: coupled_weight_decay > 0 or v - g == momentum*old(v)
traits: [offset-invariant, f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant, sublinear-rate]
