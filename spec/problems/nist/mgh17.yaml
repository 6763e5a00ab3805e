name: mgh17
source: NIST Statistical Reference Datasets, nonlinear regression, MGH17.dat
unknowns: [b1, b2, b3, b4, b5]
model: y = b1 + b2*exp(-x*b4) + b3*exp(-x*b5)
start: [50, 150, -100, 1, 2]
# The second start: --start=0.5,1.5,-1,0.01,0.02
