unknowns: [h, o, z]
define: k = [1e-14]
equations: ["h*o = k[1]", "h = 0.03 + o", "z*(1 + z) = 0"]
start: 1
