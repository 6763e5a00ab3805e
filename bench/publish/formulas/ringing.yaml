doc: A damped oscillation.
unknowns: [a, k, w, p, c]
model: y = a*exp(-k*t)*sin(w*t + p) + c
start: [1.5, 0.4, 2.9, 0.3, 0.2]
