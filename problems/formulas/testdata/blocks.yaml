doc: Sums whose loops take each way into a sweep.
size: {default: 8, min: 8, multiple: 4}
define: |
  z(i) = x[i] if i >= 1 and i <= n else 0
  mean = sum(i = 1..n, x[i])/n
objective: |
  sum(i = 2..n - 1, (x[i - 1] - 2*x[i] + x[i + 1])^2/i + mean*x[i]*x[1])
  + sum(i = 1..n, z(i - 3)*z(i + 2) + (0 if i == 7 else x[i]^3) + (x[i + 1] if i < n else x[1])^2)
  + sum(i = 1..floor(n/2), i*x[2*i]*x[2*i - 1]^2/n)
  + sum(i = 1..floor(n/4), sin(x[4*i]*x[n + 1 - i]) + lgamma(2 + x[floor(i/2) + 1]^2))
  + sum(i = 1..n, (1 + x[i]^2)^(1.3 + x[2]^2) + 2^(-i)*erf(x[i]) + sum(k = 1..3, tanh(k*x[k] + x[i])))/n
  + sum(i = 1..n, i*x[i] if (1 + 9*(i - 2*floor(i/2)))^min(i, 2) > 100 or 2^i == 8 else exp(x[i]))
start: sin(j)
