name: adagrad
doc: AdaGrad, which scales each coordinate's step by all its gradients so far. It takes an L1 term.
source: Duchi, Hazan and Singer, JMLR 12, 2011, figure 1, by composite mirror descent, which keeps both penalties out of the gradient
driver: rows
params:
  rate: {default: 0, min: 0, doc: the step length; 0 takes one from the scale of the data}
  eps: {default: 1e-10, above: 0, doc: guards the division}
state:
  squares: {shape: vector, start: 0, doc: the sum of the squared gradients}
  reach: {shape: scalar, start: sqrt(abs(f)/(rows*smoothness)), doc: how far x must move to change a row's loss by its own size}
update:
  length: |
    eta = rate if rate > 0 else reach
  move: |
    squares = squares + g_loss^2
    h = (sqrt(squares) + eps)/eta
    x_new = shrink(h .* x - g_loss, l1) ./ (h + lambda)
properties:
  accumulates: squares == old(squares) + g_loss .* g_loss
  bounded: all(abs(x_new - x) <= eta or lambda > 0 or l1 > 0)
  mirror-descent: all(h .* (x - x_new) == g_loss + lambda .* x_new + l1 .* sign(x_new) if x_new != 0 else abs(h .* x - g_loss) <= l1)
traits: [f-scale-invariant, origin-invariant, x-scale-invariant, order-invariant, sign-invariant, sublinear-rate]
