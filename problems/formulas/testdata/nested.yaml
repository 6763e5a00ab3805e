doc: Sums and products within each other, shared, and with terms that are 0.
size: {default: 3}
define: |
  mean = sum(i = 1..n, x[i])/n
  spread = sum(i = 1..n, (x[i] - mean)^2)
objective: >
  spread*mean + log(1 + sum(i = 1..n, exp(x[i] - mean)*spread))
  + prod(i = 1..n, x[i]) + prod(i = 1..n, x[i]*(x[i] - 0.5))
  + sum(i = 1..n, prod(j = 1..i, mean + sum(k = j..i, x[k]^2)/9))
  + prod(i = 1..2, prod(j = 1..n, 1 + x[j]/(i + j)))
start: (j - 1)/2
