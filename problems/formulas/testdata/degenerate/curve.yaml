# With e = 0 the minima are the curve u*v = 1. Otherwise f falls for ever along it.
unknowns: [u, v]
define: e = [0]
objective: (u*v - 1)^2 + e[1]*u^2 + 1
start: [0.5, 3]
