name: rmsprop
doc: RMSprop, which divides each coordinate's gradient by the root of its recent mean square.
source: Tieleman and Hinton, Neural Networks for Machine Learning, lecture 6.5, 2012; the centred form is from Graves, 2013; eps and the momentum are placed as in PyTorch
driver: rows
params:
  batch: {default: 16}
  rate: {default: 0, min: 0, doc: the first step length; 0 takes one from the scale of the data}
  decay: {default: 0.5, min: 0, doc: how fast the step length falls}
  schedule:
    choices: [inverse, exponential]
    doc: with t for decay times the epochs so far, the step length is divided by 1 + t or by exp(t)
  rho: {default: 0.99, min: 0, below: 1, doc: "share of the mean squared gradient that is kept, which is PyTorch's alpha"}
  eps: {default: 1e-8, above: 0, doc: guards the division}
  momentum: {default: 0, min: 0, below: 1, doc: share of the last step's velocity that is kept}
  form: {choices: [plain, centred], doc: centred divides by the gradient's standard deviation}
  coupled_weight_decay: {default: 0, min: 0, doc: "this times x is added to the gradient, as PyTorch's weight_decay is"}
state:
  v: {shape: vector, start: 0, doc: the running mean of the squared gradient}
  m: {shape: vector, start: 0, doc: "that of the gradient, in the centred form"}
  velocity: {shape: vector, start: 0}
  reach: {shape: scalar, start: sqrt(abs(f)/(rows*smoothness)), doc: how far x must move to change a row's loss by its own size}
update:
  length: |
    # v starts at 0, so the first step is 1/sqrt(1 - rho) times the rate.
    alpha = (rate if rate > 0 else (1 - momentum)*reach/10)/(1 + decay*epoch if schedule == inverse else exp(decay*epoch))
  move: |
    u = g + coupled_weight_decay*x
    v = rho*v + (1 - rho)*u^2
    m = rho*m + (1 - rho)*u if form == centred else m
    velocity = momentum*velocity + u ./ (sqrt(max(v - m^2, 0)) + eps)
    x_new = x - alpha*velocity
properties:
  mean-square: v - u^2 == rho*(old(v) - u^2)
  descent: momentum > 0 or u'*(x_new - x) <= 0
  bounded: momentum > 0 or form == centred or all(abs(x_new - x) <= alpha/sqrt(1 - rho))
# It claims no rate: v is correlated with the gradient, so it only reaches a neighbourhood of the minimum.
traits: [f-scale-invariant, origin-invariant, x-scale-invariant, order-invariant, sign-invariant]
