name: bard
doc: A rational model of 15 points.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 8
size: 3
define: |
  y = [0.14, 0.18, 0.22, 0.25, 0.29, 0.32, 0.35, 0.39, 0.37, 0.58, 0.73, 0.96, 1.34, 2.1, 4.39]
residuals:
  for i = 1..15: y[i] - (x[1] + i/((16 - i)*x[2] + min(i, 16 - i)*x[3]))
start: [1, 1, 1]
minima: [0.00821487730658]
