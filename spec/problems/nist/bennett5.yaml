name: bennett5
source: NIST Statistical Reference Datasets, nonlinear regression, Bennett5.dat
unknowns: [b1, b2, b3]
model: y = b1*(b2 + x)^(-1/b3)
start: [-2000, 50, 0.8]
# The second start: --start=-1500,45,0.85
