size: {default: 5000}
objective: sum(i = 1..n-1, (x[i]^2 + x[n]^2)^2 - 4*x[i] + 3)
start: 1
