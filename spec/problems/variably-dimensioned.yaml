name: variably-dimensioned
doc: A sphere, plus a steep quartic in one direction.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 25
size: {default: 10}
define: |
  s = sum(j = 1..n, j*(x[j] - 1))
residuals:
  - for i = 1..n: x[i] - 1
  - s
  - s^2
start: 1 - j/n
minima: 0
