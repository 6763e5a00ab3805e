name: extended-rosenbrock
doc: Rosenbrock's function at a larger default size.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 21
size: {default: 10, multiple: 2}
residuals:
  for i = 1..n/2:
    - 10*(x[2*i] - x[2*i - 1]^2)
    - 1 - x[2*i - 1]
start: [-1.2, 1]
minima: 0
