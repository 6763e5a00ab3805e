source: Dozat, Incorporating Nesterov momentum into Adam, 2016
extends: adam
update:
  move: |
    t = k + 1
    m = beta1*m + (1 - beta1)*g
    v = beta2*v + (1 - beta2)*g^2
    ahead = beta1*m/(1 - beta1^(t + 1)) + (1 - beta1)*g/(1 - beta1^t)
    x_new = x - alpha*ahead ./ (sqrt(v/(1 - beta2^t)) + eps)
properties: {unbiased: null, first-step: null, descent: null, bias-correction: null}
