unknowns: [a, b]
define: y = [1, 2.5, 2.75, 4.5, 4.75]
objective: sum(i = 1..5, abs(y[i] - a - b*i))
start: 0
