name: linear-rank1
doc: Linear least squares of rank 1, with 2n equations.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 33
size: {default: 10}
define: |
  m = 2*n
residuals:
  for i = 1..m: i*sum(j = 1..n, j*x[j]) - 1
start: 1
minima: m*(m - 1)/(2*(2*m + 1))
