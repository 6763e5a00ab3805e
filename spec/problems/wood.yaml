name: wood
doc: Two coupled Rosenbrock valleys, with a saddle on the way.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 14
size: 4
residuals:
  - 10*(x[2] - x[1]^2)
  - 1 - x[1]
  - sqrt(90)*(x[4] - x[3]^2)
  - 1 - x[3]
  - sqrt(10)*(x[2] + x[4] - 2)
  - (x[2] - x[4])/sqrt(10)
start: [-3, -1, -3, -1]
minima: [0]
