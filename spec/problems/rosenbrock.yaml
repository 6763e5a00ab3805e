name: rosenbrock
doc: Rosenbrock's curved valley, in each pair of unknowns.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 1
size: {default: 2, multiple: 2}
residuals:
  for i = 1..n/2:
    - 10*(x[2*i] - x[2*i - 1]^2)
    - 1 - x[2*i - 1]
start: [-1.2, 1]
minima: 0
