name: brown-almost-linear
doc: Linear equations and one product.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 27
size: {default: 10}
residuals:
  - for i = 1..n - 1: x[i] + sum(j = 1..n, x[j]) - (n + 1)
  - prod(j = 1..n, x[j]) - 1
start: 1/2
# The published value 1 is a stationary point with a singular Hessian.
minima:
  any: 0
  10: [1]
