name: brown-badly-scaled
doc: A minimum at (1e6, 2e-6).
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 4
size: 2
residuals:
  - x[1] - 1e6
  - x[2] - 2e-6
  - x[1]*x[2] - 2
start: [1, 1]
minima: [0]
