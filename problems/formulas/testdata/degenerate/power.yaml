# From the start 1, lm walks out along a = -c, b -> 0.
unknowns: [a, b, c]
define: |
  t = [1, 2, 3, 4, 5, 6, 7, 8]
  y = [3.1, 4.9, 6.1, 7.2, 8.0, 8.6, 9.5, 10.0]
residuals:
  - for i = 1..8: y[i] - a*t[i]^b - c
start: 1
