name: gaussian
doc: A bell curve through 15 points.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 9
size: 3
define: |
  y = [0.0009, 0.0044, 0.0175, 0.054, 0.1295, 0.242, 0.3521, 0.3989, 0.3521, 0.242, 0.1295, 0.054,
    0.0175, 0.0044, 0.0009]
  t(i) = (8 - i)/2
residuals:
  for i = 1..15: x[1]*exp(-x[2]*(t(i) - x[3])^2/2) - y[i]
start: [0.4, 1, 0]
minima: [1.12793276962e-8]
