name: kirby2
source: NIST Statistical Reference Datasets, nonlinear regression, Kirby2.dat
unknowns: [b1, b2, b3, b4, b5]
model: y = (b1 + b2*x + b3*x^2)/(1 + b4*x + b5*x^2)
start: [2, -0.1, 0.003, -0.001, 1e-5]
# The second start: --start=1.5,-0.15,0.0025,-0.0015,2e-5
