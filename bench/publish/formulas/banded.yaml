doc: Broyden's tridiagonal function, whose ends are cases.
size: {default: 10000, min: 2}
define: |
  z(i) = x[i] if i >= 1 and i <= n else 0
residuals:
  - for i = 1..n: (3 - 2*x[i])*x[i] - z(i - 1) - 2*z(i + 1) + 1
start: -1
