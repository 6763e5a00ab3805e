name: penalty2
doc: Weak exponential terms, with a penalty for leaving an ellipsoid.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 24
size: {default: 10}
residuals:
  - x[1] - 0.2
  - for i = 2..n: sqrt(1e-5)*(exp(x[i]/10) + exp(x[i - 1]/10) - exp(i/10) - exp((i - 1)/10))
  - for i = 2..n: sqrt(1e-5)*(exp(x[i]/10) - exp(-1/10))
  - sum(j = 1..n, (n - j + 1)*x[j]^2) - 1
start: 1/2
minima:
  4: [9.37629300736e-6]
  10: [0.000293660537457]
