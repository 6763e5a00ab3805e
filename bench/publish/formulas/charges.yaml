doc: Softened charges on a line, which all repel each other.
size: {default: 300, min: 2}
objective: sum(i = 1..n, x[i]^2 + sum(j = 1..i - 1, 1/sqrt(0.01 + (x[i] - x[j])^2)))
start: j/n
