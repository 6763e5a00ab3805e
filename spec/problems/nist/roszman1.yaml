name: roszman1
source: NIST Statistical Reference Datasets, nonlinear regression, Roszman1.dat
unknowns: [b1, b2, b3, b4]
model: y = b1 - b2*x - atan(b3/(x - b4))/pi
start: [0.1, -1e-5, 1000, -100]
# The second start: --start=0.2,-5e-6,1200,-150
