name: quadratic
doc: A diagonal quadratic with condition number 1e4.
size: {default: 100, min: 2}
objective: sum(i = 1..n, (1 + 9999*((i - 1)/(n - 1))^2)*(x[i] - 1)^2)/2
start: 0
minima: 0
