name: hyperbola
doc: A convex function on which Newton's full steps diverge.
unknowns: x
objective: sqrt(1 + x^2)
start: 2
minima: 1
