name: discrete-boundary
doc: A boundary value problem, by finite differences.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 28
size: {default: 10}
define: |
  h = 1/(n + 1)
  t(i) = i*h
  z(i) = x[i] if i >= 1 and i <= n else 0
residuals:
  for i = 1..n: 2*x[i] - z(i - 1) - z(i + 1) + h^2*(x[i] + t(i) + 1)^3/2
start: t(j)*(t(j) - 1)
minima: 0
