name: mgh09
source: NIST Statistical Reference Datasets, nonlinear regression, MGH09.dat
unknowns: [b1, b2, b3, b4]
model: y = b1*(x^2 + x*b2)/(x^2 + x*b3 + b4)
start: [25, 39, 41.5, 39]
# The second start: --start=0.25,0.39,0.415,0.39
