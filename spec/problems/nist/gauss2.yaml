name: gauss2
source: NIST Statistical Reference Datasets, nonlinear regression, Gauss2.dat
unknowns: [b1, b2, b3, b4, b5, b6, b7, b8]
model: y = b1*exp(-b2*x) + b3*exp(-(x - b4)^2/b5^2) + b6*exp(-(x - b7)^2/b8^2)
start: [96, 0.009, 103, 106, 18, 72, 151, 18]
# The second start: --start=98,0.0105,103,105,20,73,150,20
