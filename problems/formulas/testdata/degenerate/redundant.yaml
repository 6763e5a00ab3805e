# Only b*exp(-k*m) is determined, and only u + v in the second pair, whose columns agree to rounding.
unknowns: [b, k, m, u, v]
define: |
  t = [1, 2, 3, 4, 5, 6]
  y = [1.2, 2.1, 3.9, 8.3, 15.8, 32.1]
  p = [0.1, 0.7, 1.3, 0.3, 1.1, 0.9]
  q = [0.30000000000000004, 2.0999999999999996, 3.9000000000000004, 0.8999999999999999, 3.3000000000000003, 2.7]
residuals:
  - for i = 1..6: y[i] - b*exp(k*(t[i] - m)) - u*p[i] - v*q[i]/3
start: [1, 0.5, 1, 1, 1]
