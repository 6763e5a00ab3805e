size: {default: 1000}
objective: sum(i = 1..n-1, cos(x[i]^2 - x[i+1]/2))
start: 1
