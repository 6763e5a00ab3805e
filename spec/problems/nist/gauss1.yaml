name: gauss1
source: NIST Statistical Reference Datasets, nonlinear regression, Gauss1.dat
unknowns: [b1, b2, b3, b4, b5, b6, b7, b8]
model: y = b1*exp(-b2*x) + b3*exp(-(x - b4)^2/b5^2) + b6*exp(-(x - b7)^2/b8^2)
start: [97, 0.009, 100, 65, 20, 70, 178, 16.5]
# The second start: --start=94,0.0105,99,63,25,71,180,20
