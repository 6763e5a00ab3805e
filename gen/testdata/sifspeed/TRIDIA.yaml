size: {default: 5000}
objective: (x[1] - 1)^2 + sum(i = 2..n, i*(2*x[i] - x[i-1])^2)
start: 1
