size: {default: 5000}
objective: sum(i = 1..n-4, (3 - 4*x[i])^2 + (x[i]^2 + 2*x[i+1]^2 + 3*x[i+2]^2 + 4*x[i+3]^2 + 5*x[n]^2)^2)
start: 1
