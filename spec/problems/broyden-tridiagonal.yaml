name: broyden-tridiagonal
doc: Quadratic equations that couple neighbours.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 30
size: {default: 10}
define: |
  z(i) = x[i] if i >= 1 and i <= n else 0
residuals:
  for i = 1..n: (3 - 2*x[i])*x[i] - z(i - 1) - 2*z(i + 1) + 1
start: -1
minima:
  any: 0
  10: [1.02865203568, 1.05122618838, 1.34953612374, 1.36025590474]
