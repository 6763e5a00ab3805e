unknowns: [s]
define: k = [6e-51]
residuals: 4*s^3 - k[1]
start: 1
