name: misra1b
source: NIST Statistical Reference Datasets, nonlinear regression, Misra1b.dat
unknowns: [b1, b2]
model: y = b1*(1 - (1 + b2*x/2)^(-2))
start: [500, 0.0001]
# The second start: --start=300,0.0002
