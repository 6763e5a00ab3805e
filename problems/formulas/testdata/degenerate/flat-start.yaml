unknowns: [u, v]
equations: [u^2 + v^2 = 5, u + 2*v = 0]
start: 0
