name: nelson
source: NIST Statistical Reference Datasets, nonlinear regression, Nelson.dat
unknowns: [b1, b2, b3]
model: log(y) = b1 - b2*x1*exp(-b3*x2)
start: [2, 0.0001, -0.01]
# The second start: --start=2.5,5e-9,-0.05
