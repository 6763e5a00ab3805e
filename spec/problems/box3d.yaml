name: box3d
doc: Box's difference of exponentials.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 12
size: 3
define: |
  t(i) = i/10
residuals:
  for i = 1..10: exp(-t(i)*x[1]) - exp(-t(i)*x[2]) - x[3]*(exp(-t(i)) - exp(-10*t(i)))
start: [0, 10, 20]
minima: [0]
