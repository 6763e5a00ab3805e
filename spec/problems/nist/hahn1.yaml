name: hahn1
source: NIST Statistical Reference Datasets, nonlinear regression, Hahn1.dat
unknowns: [b1, b2, b3, b4, b5, b6, b7]
model: y = (b1 + b2*x + b3*x^2 + b4*x^3)/(1 + b5*x + b6*x^2 + b7*x^3)
start: [10, -1, 0.05, -1e-5, -0.05, 0.001, -1e-6]
# The second start: --start=1,-0.1,0.005,-1e-6,-0.005,0.0001,-1e-7
