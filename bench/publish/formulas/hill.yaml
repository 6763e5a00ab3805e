doc: Hill's curve of response to a dose.
unknowns: [top, half, h, c]
model: y = top/(1 + (half/t)^h) + c
start: [3, 3, 1.5, 0.2]
