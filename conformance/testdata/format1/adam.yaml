format: 1
name: own-adam
doc: Adam, which scales each coordinate's step by its recent gradients.
source: Kingma and Ba, Adam, A Method for Stochastic Optimization, 2015, algorithm 1
driver: rows

# Parameters, which --set NAME=VALUE changes.
params:
  batch: {default: 16}
  rate: {default: 0, min: 0, doc: the first step length; 0 takes one from the scale of the data}
  decay: {default: 0.5, min: 0, doc: the step length is divided by 1 + decay times the epochs so far}
  beta1: {default: 0.9, min: 0, below: 1, doc: share of the mean gradient that is kept}
  beta2: {default: 0.999, min: 0, below: 1, doc: share of the mean squared gradient that is kept}
  eps: {default: 1e-8, above: 0, doc: guards the division}

# What is kept from one step to the next: a scalar, a vector or a symmetric matrix.
state:
  m: {shape: vector, start: 0, doc: the running mean of the gradient}
  v: {shape: vector, start: 0, doc: the running mean of its square}
  reach: {shape: scalar, start: sqrt(abs(f)/(rows*smoothness)), doc: how far x must move to change a row's loss by its own size}

# One step: the point x_new and the new state, from x and the batch's mean gradient
# g = g_loss + lambda .* x. k counts the steps so far, and epoch the passes over the rows.
# 1/smoothness is a step length that is safe for every row.
update:
  length: |
    alpha = (rate if rate > 0 else reach/4)/(1 + decay*epoch)
  move: |
    t = k + 1
    m = beta1*m + (1 - beta1)*g
    v = beta2*v + (1 - beta2)*g^2
    m_hat = m/(1 - beta1^t)
    v_hat = v/(1 - beta2^t)
    x_new = x - alpha*m_hat ./ (sqrt(v_hat) + eps)

# Claims that optbench check tests after each step, with an allowance for rounding.
properties:
  unbiased: k > 0 or m_hat == g and v_hat == g^2
  first-step: k > 0 or x_new == x - alpha*g ./ (abs(g) + eps)
  descent: m'*(x_new - x) <= 0

# A spec may also have: pin, define, history.
