name: chebyquad
doc: The nodes of Chebyshev's quadrature rule.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 35
size: {default: 8}
define: |
  # The Chebyshev polynomial, as the product over its roots.
  T(i, u) = prod(k = 1..i, 2*(u - cos((2*k - 1)*pi/(2*i))))/2
  integral(i) = -1/(i^2 - 1) if i == 2*floor(i/2) else 0
residuals:
  for i = 1..n: sum(j = 1..n, T(i, 2*x[j] - 1))/n - integral(i)
start: j/(n + 1)
minima:
  1: 0
  2: 0
  3: 0
  4: 0
  5: 0
  6: 0
  7: 0
  8: 0.00351687372568
  9: 0
  10: [0.00477271369638, 0.00650395480088]
