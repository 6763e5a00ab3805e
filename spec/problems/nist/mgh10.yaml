name: mgh10
source: NIST Statistical Reference Datasets, nonlinear regression, MGH10.dat
unknowns: [b1, b2, b3]
model: y = b1*exp(b2/(x + b3))
start: [2, 400000, 25000]
# The second start: --start=0.02,4000,250
