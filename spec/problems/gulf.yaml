name: gulf
doc: The Gulf research and development function, with 99 terms.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 11
size: 3
define: |
  t(i) = i/100
  y(i) = 25 + (-50*log(t(i)))^(2/3)
residuals:
  for i = 1..99: exp(-abs(y(i) - x[2])^x[3]/x[1]) - t(i)
start: [5, 2.5, 0.15]
minima: [0]
