name: powell-badly-scaled
doc: Unknowns that end a factor of a million apart.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 3
size: 2
residuals:
  - 1e4*x[1]*x[2] - 1
  - exp(-x[1]) + exp(-x[2]) - 1.0001
start: [0, 1]
minima: [0]
