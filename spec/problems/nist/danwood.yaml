name: danwood
source: NIST Statistical Reference Datasets, nonlinear regression, DanWood.dat
unknowns: [b1, b2]
model: y = b1*x^b2
start: [1, 5]
# The second start: --start=0.7,4
