name: misra1c
source: NIST Statistical Reference Datasets, nonlinear regression, Misra1c.dat
unknowns: [b1, b2]
model: y = b1*(1 - (1 + 2*b2*x)^(-0.5))
start: [500, 0.0001]
# The second start: --start=600,0.0002
