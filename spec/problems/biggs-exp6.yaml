name: biggs-exp6
doc: Three exponentials through 13 points.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 18
size: 6
define: |
  t(i) = i/10
  y(i) = exp(-t(i)) - 5*exp(-10*t(i)) + 3*exp(-4*t(i))
residuals:
  for i = 1..13: x[3]*exp(-t(i)*x[1]) - x[4]*exp(-t(i)*x[2]) + x[6]*exp(-t(i)*x[5]) - y(i)
start: [1, 2, 1, 1, 1, 1]
# The second, published value is a saddle. It is the minimum where x[1] = x[5] and x[3] = x[6], as at the start.
minima: [0, 0.0056556499255]
