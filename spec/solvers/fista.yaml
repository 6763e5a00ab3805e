name: fista
doc: Accelerated proximal gradient, with backtracking and adaptive restart.
source: Beck and Teboulle, SIAM Journal on Imaging Sciences 2(1), 2009; the restart is O'Donoghue and Candès's, 2015
extends: nesterov
define: |
  soft(a, b) = sign(a) .* max(abs(a) - b, 0)
trial: soft(z - alpha*gz, alpha*l1)
properties:
  below-probe: F_new <= fz + l1'*abs(z)
