doc: Indices and ranges that are safe only where the formula reaches them.
size: {default: 3}
define: |
  order = [2, 1, 1]
objective: >
  sum(i = 1..n, sum(j = 1..i - 1, x[i - 1]*x[j]^2))
  + sum(i = 1..n, x[i]^3 if i < n and x[i + 1] > 0 or i == 1 else x[i])
  + (x[5]*x[2] if n >= 5 else 0)
  + sum(i = 4..n, sum(j = 1..2, x[j + 2]*x[4]))
  + (sum(i = 1..1e12, x[1]) if n < 0 else 0)
  + sum(i = 1..min(n, 3), x[min(floor(order[i]), n)]*x[i])
  + sum(i = 1..n, order[i]*x[i]^2 if i <= 3 and x[1] > 0 else 0)
start: 1 + j/10
