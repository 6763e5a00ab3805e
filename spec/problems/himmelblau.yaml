name: himmelblau
doc: Four minima of equal depth about one maximum.
source: Himmelblau, Applied Nonlinear Programming, 1972
unknowns: [x, y]
objective: (x^2 + y - 11)^2 + (x + y^2 - 7)^2
start: [0, 0]
minima: 0
