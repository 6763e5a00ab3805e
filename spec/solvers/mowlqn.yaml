name: mowlqn
doc: OWL-QN with a proximal gradient step whenever a coordinate is stuck just short of zero, which makes it provably convergent.
source: Gong and Ye, A modified orthant-wise limited memory quasi-Newton method with convergence analysis, ICML 2015
extends: owlqn
pin: {decrease: linear}
params:
  epsilon: {default: 1e-12, above: 0, doc: how near zero a coordinate must be to count as stuck}
define: |
  soft(a, b) = sign(a) .* max(abs(a) - b, 0)
direction:
  stuck: |
    stuck = any(x != 0 and abs(x) <= min(norm(v), epsilon) and x .* v < 0 and l1 > 0)
trial: soft(x - alpha*g, alpha*l1) if stuck else project(x + alpha*d, xi)
accept: F_new <= F - gamma*((x_new - x)'*(x_new - x)/(2*alpha) if stuck else alpha*(v'*q))
properties:
  orthant: stuck or all(x .* x_new >= 0 or l1 == 0)
  # The conditions for x_new to minimise the linear model plus the L1 term.
  proximal:
    optional: true
    claim: not stuck or all(x_new + alpha*l1 .* sign(x_new) == u if x_new != 0 else abs(u) <= alpha*l1)
    where: u = x - alpha*g
traits: [offset-invariant, f-scale-invariant, x-scale-invariant, order-invariant, sign-invariant, descends, rests-at-minimum,
  secant-equation, quadratic-termination, linear-rate]
