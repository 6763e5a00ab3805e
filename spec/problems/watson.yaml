name: watson
doc: A polynomial fitted to a differential equation; very ill-conditioned.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 20
size: {default: 6, min: 2, max: 31}
define: |
  t(i) = i/29
residuals:
  - for i = 1..29: sum(j = 2..n, (j - 1)*x[j]*t(i)^(j - 2)) - sum(j = 1..n, x[j]*t(i)^(j - 1))^2 - 1
  - x[1]
  - x[2] - x[1]^2 - 1
start: 0
minima:
  6: [0.00228767005355]
  9: [1.3997601381e-6]
  12: [4.72238110589e-10]
