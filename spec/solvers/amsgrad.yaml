name: amsgrad
doc: Adam with the greatest mean squared gradient so far in the place of the present one.
source: Reddi, Kale and Kumar, On the Convergence of Adam and Beyond, ICLR 2018, algorithm 2, with the bias corrected as in PyTorch
extends: adam
state:
  v_max: {shape: vector, start: 0, doc: the greatest v so far}
update:
  move: |
    t = k + 1
    m = beta1*m + (1 - beta1)*decayed(g)
    v = beta2*v + (1 - beta2)*decayed(g)^2
    v_max = max(v_max, v)
    m_hat = m/(1 - beta1^t)
    v_hat = v_max/(1 - beta2^t)
    x_new = (1 - alpha*weight_decay)*x - alpha*m_hat ./ (sqrt(v_hat) + (eps if form == plain else eps/sqrt(1 - beta2^t)))
properties:
  greatest: all(v_max >= old(v_max) and v_max >= v and (v_max == v or v_max == old(v_max)))
  bias-correction:
    optional: true
    claim: m_hat*(1 - beta1^(k + 1)) == m and v_hat*(1 - beta2^(k + 1)) == v_max
traits: [f-scale-invariant, origin-invariant, x-scale-invariant, order-invariant, sign-invariant, sublinear-rate]
