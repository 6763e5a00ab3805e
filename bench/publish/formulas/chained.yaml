doc: Rosenbrock's function, with each unknown tied to the next.
size: {default: 10000, min: 2}
objective: sum(i = 1..n - 1, 100*(x[i + 1] - x[i]^2)^2 + (1 - x[i])^2)
start: cos(j)
