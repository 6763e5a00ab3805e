name: linear-full-rank
doc: Linear least squares with 2n equations.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 32
size: {default: 10}
define: |
  m = 2*n
  s = sum(j = 1..n, x[j])
residuals:
  - for i = 1..n: x[i] - 2/m*s - 1
  - for i = n + 1..m: -2/m*s - 1
start: 1
minima: m - n
