name: chwirut2
source: NIST Statistical Reference Datasets, nonlinear regression, Chwirut2.dat
unknowns: [b1, b2, b3]
model: y = exp(-b1*x)/(b2 + b3*x)
start: [0.1, 0.01, 0.02]
# The second start: --start=0.15,0.008,0.01
