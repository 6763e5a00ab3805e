name: fista
doc: Accelerated proximal gradient, with backtracking and adaptive restart.
source: Beck and Teboulle, SIAM Journal on Imaging Sciences 2(1), 2009; the restart is O'Donoghue and Candès's, 2015
extends: nesterov
define: |
  soft(a, b) = sign(a) .* max(abs(a) - b, 0)
trial: soft(z - alpha*gz, alpha*l1)
properties:
  below-probe: F_new <= fz + l1'*abs(z)
  # The conditions for x_new to minimise the linear model plus the L1 term.
  proximal:
    optional: true
    claim: all(x_new + alpha*l1 .* sign(x_new) == u if x_new != 0 else abs(u) <= alpha*l1)
    where: u = z - alpha*gz
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, rotation-invariant,
  rests-at-minimum, linear-rate]
