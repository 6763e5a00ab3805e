# The start is a saddle, whose one negative eigenvalue is 1e-7 of the greatest.
size: {default: 300, min: 2}
objective: sum(i = 1..n - 1, 50*n*(x[i + 1] - x[i])^2) + sum(i = 1..n, (x[i]^2 - 1)^2)/n
start: 0
