name: helical-valley
doc: A valley that winds about the third axis.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 7
size: 3
define: |
  theta = atan(x[2]/x[1])/(2*pi) + (0.5 if x[1] < 0 else 0)
residuals:
  - 10*(x[3] - 10*theta)
  - 10*(sqrt(x[1]^2 + x[2]^2) - 1)
  - x[3]
start: [-1, 0, 0]
minima: [0]
