name: gauss3
source: NIST Statistical Reference Datasets, nonlinear regression, Gauss3.dat
unknowns: [b1, b2, b3, b4, b5, b6, b7, b8]
model: y = b1*exp(-b2*x) + b3*exp(-(x - b4)^2/b5^2) + b6*exp(-(x - b7)^2/b8^2)
start: [94.9, 0.009, 90.1, 113, 20, 73.8, 140, 20]
# The second start: --start=96,0.0096,80,110,25,74,139,25
