name: adam
doc: Adam, which scales each coordinate's step by its recent gradients.
source: Kingma and Ba, Adam, A Method for Stochastic Optimization, 2015, algorithm 1
driver: rows
params:
  batch: {default: 16}
  rate: {default: 0, min: 0, doc: the first step length; 0 takes one from the scale of the data}
  decay: {default: 0.5, min: 0, doc: how fast the step length falls}
  beta1: {default: 0.9, min: 0, below: 1, doc: share of the mean gradient that is kept}
  beta2: {default: 0.999, min: 0, below: 1, doc: share of the mean squared gradient that is kept}
  eps: {default: 1e-8, above: 0, doc: guards the division}
  form:
    choices: [plain, epsilon-hat]
    doc: "epsilon-hat adds eps before the bias is corrected, as at the end of the paper's section 2"
  weight_decay: {default: 0, min: 0, doc: "each step also takes this times the step length off x, as in Loshchilov and Hutter's AdamW"}
  coupled_weight_decay: {default: 0, min: 0, doc: "this times x is added to the gradient, as PyTorch's weight_decay is"}
  schedule:
    choices: [inverse, exponential]
    doc: with t for decay times the epochs so far, the step length is divided by 1 + t or by exp(t)
define: |
  decayed(g) = g + coupled_weight_decay*x
state:
  m: {shape: vector, start: 0, doc: the running mean of the gradient}
  v: {shape: vector, start: 0, doc: the running mean of its square}
  reach: {shape: scalar, start: sqrt(abs(f)/(rows*smoothness)), doc: how far x must move to change a row's loss by its own size}
update:
  length: |
    alpha = (rate if rate > 0 else reach/4)/(1 + decay*epoch if schedule == inverse else exp(decay*epoch))
  move: |
    t = k + 1
    m = beta1*m + (1 - beta1)*decayed(g)
    v = beta2*v + (1 - beta2)*decayed(g)^2
    m_hat = m/(1 - beta1^t)
    v_hat = v/(1 - beta2^t)
    x_new = (1 - alpha*weight_decay)*x - alpha*m_hat ./ (sqrt(v_hat) + (eps if form == plain else eps/sqrt(1 - beta2^t)))
properties:
  unbiased: k > 0 or coupled_weight_decay > 0 or m_hat == g and v_hat == g^2
  first-step: k > 0 or form != plain or weight_decay + coupled_weight_decay > 0 or x_new == x - alpha*g ./ (abs(g) + eps)
  descent: weight_decay > 0 or m'*(x_new - x) <= 0
  moments:
    optional: true
    claim: coupled_weight_decay > 0 or m - g == beta1*(old(m) - g) and v - g^2 == beta2*(old(v) - g^2)
  bias-correction:
    optional: true
    claim: m_hat*(1 - beta1^(k + 1)) == m and v_hat*(1 - beta2^(k + 1)) == v
traits: [f-scale-invariant, origin-invariant, x-scale-invariant, order-invariant, sign-invariant, sublinear-rate]
