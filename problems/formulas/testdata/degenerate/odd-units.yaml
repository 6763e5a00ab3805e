# Convex, with the minimum 1 at x = 2.
size: 20
objective: 1 + sum(i = 1..n, sum(j = 1..i, 10^(-j/4)*(x[j] - 2))^2)
start: 1
lower: 0
