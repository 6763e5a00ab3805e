name: broyden-banded
doc: Cubic equations that couple seven unknowns each.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 31
size: {default: 10}
residuals:
  for i = 1..n: x[i]*(2 + 5*x[i]^2) + 1 - sum(j = max(1, i - 5)..min(n, i + 1), x[j]*(1 + x[j]) if j != i else 0)
start: -1
minima:
  any: 0
  10: [2.68021992073, 3.05727843243]
