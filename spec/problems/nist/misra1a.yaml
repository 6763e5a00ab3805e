name: misra1a
source: NIST Statistical Reference Datasets, nonlinear regression, Misra1a.dat
unknowns: [b1, b2]
model: y = b1*(1 - exp(-b2*x))
start: [500, 0.0001]
# The second start: --start=250,0.0005
