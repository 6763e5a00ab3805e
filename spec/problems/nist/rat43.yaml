name: rat43
source: NIST Statistical Reference Datasets, nonlinear regression, Rat43.dat
unknowns: [b1, b2, b3, b4]
model: y = b1/((1 + exp(b2 - b3*x))^(1/b4))
start: [100, 10, 1, 1]
# The second start: --start=700,5,0.75,1.3
