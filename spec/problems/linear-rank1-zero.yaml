name: linear-rank1-zero
doc: Linear least squares of rank 1, with zero rows and columns.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 34
size: {default: 10, min: 3}
define: |
  m = 2*n
residuals:
  - -1
  - for i = 2..m - 1: (i - 1)*sum(j = 2..n - 1, j*x[j]) - 1
  - -1
start: 1
minima: (m^2 + 3*m - 6)/(2*(2*m - 3))
