doc: A chain of pendulums.
size: {default: 10000, min: 2}
objective: sum(i = 1..n - 1, cos(x[i]^2 - x[i + 1]/2) + tanh(x[i]/i))
start: 3*sin(j)
