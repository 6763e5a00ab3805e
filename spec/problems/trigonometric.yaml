name: trigonometric
doc: Sines and cosines, with many local minima.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 26
size: {default: 10}
residuals:
  for i = 1..n: n - sum(j = 1..n, cos(x[j])) + i*(1 - cos(x[i])) - sin(x[i])
start: 1/n
minima:
  any: 0
  10: [2.79505612188e-5]
