doc: Two decays and a background.
unknowns: [a, k, b, m, c]
model: y = a*exp(-k*t) + b*exp(-m*t) + c
start: [2, 2, 1, 0.5, 0.1]
