source: Kim and Fessler, Optimized first-order methods for smooth convex minimization, 2016, with the restart of their paper of 2018
extends: nesterov
state:
  push: {shape: vector, start: 0}
direction: |
  t_new = (1 + sqrt(1 + 4*t^2))/2
  z = x + (t - 1)/t_new*last + t/t_new*push
  fz = value(z)
  gz = gradient(z)
update: |
  restarts = gz'*s > 0 or f_new > f
  t = 1 if restarts else t_new
  push = 0*s if restarts else x_new - z
  last = s
  length = alpha
properties: {extrapolation: null, restart: null}
