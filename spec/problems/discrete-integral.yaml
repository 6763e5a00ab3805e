name: discrete-integral
doc: The same boundary value problem, as an integral equation.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 29
size: {default: 10}
define: |
  h = 1/(n + 1)
  t(i) = i*h
  c(j) = (x[j] + t(j) + 1)^3
residuals:
  for i = 1..n: x[i] + h*((1 - t(i))*sum(j = 1..i, t(j)*c(j)) + t(i)*sum(j = i + 1..n, (1 - t(j))*c(j)))/2
start: t(j)*(t(j) - 1)
minima: 0
