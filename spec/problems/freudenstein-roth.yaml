name: freudenstein-roth
doc: Two cubics, with a local minimum near the start.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 2
size: 2
residuals:
  - -13 + x[1] + ((5 - x[2])*x[2] - 2)*x[2]
  - -29 + x[1] + ((x[2] + 1)*x[2] - 14)*x[2]
start: [0.5, -2]
minima: [0, 48.9842536792]
