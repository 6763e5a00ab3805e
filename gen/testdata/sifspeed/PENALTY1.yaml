size: {default: 1000}
objective: 1e-5*sum(i = 1..n, (x[i] - 1)^2) + (sum(i = 1..n, x[i]^2) - 1/4)^2
start: 1
