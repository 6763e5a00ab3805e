name: rat42
source: NIST Statistical Reference Datasets, nonlinear regression, Rat42.dat
unknowns: [b1, b2, b3]
model: y = b1/(1 + exp(b2 - b3*x))
start: [100, 1, 0.1]
# The second start: --start=75,2.5,0.07
