doc: Rosenbrock's function on separate pairs, whose indices go in twos.
size: {default: 10000, min: 2, multiple: 2}
objective: sum(i = 1..floor(n/2), 100*(x[2*i] - x[2*i - 1]^2)^2 + (1 - x[2*i - 1])^2)
start: [-1.2, 1]
