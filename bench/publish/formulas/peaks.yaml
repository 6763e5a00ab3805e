doc: Two Gaussian peaks on a background.
unknowns: [a, m, s, b, u, v, c]
model: y = a*exp(-((t - m)/s)^2) + b*exp(-((t - u)/v)^2) + c
start: [2.5, 3.2, 1, 1.5, 6.3, 1, 0.2]
