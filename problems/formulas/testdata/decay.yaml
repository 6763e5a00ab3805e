name: decay
unknowns: [b1, b2]
model: y = b1*(1 - exp(-b2*x))
start: [1, 1]
