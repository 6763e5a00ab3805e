name: penalty1
doc: A weak pull towards 1, with a penalty for leaving a sphere.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 23
size: {default: 10}
residuals:
  - for i = 1..n: sqrt(1e-5)*(x[i] - 1)
  - sum(j = 1..n, x[j]^2) - 1/4
start: j
minima:
  4: [2.2499775009e-5]
  10: [7.08765146709e-5]
