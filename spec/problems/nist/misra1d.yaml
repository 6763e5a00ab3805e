name: misra1d
source: NIST Statistical Reference Datasets, nonlinear regression, Misra1d.dat
unknowns: [b1, b2]
model: y = b1*b2*x*((1 + b2*x)^(-1))
start: [500, 0.0001]
# The second start: --start=450,0.0003
