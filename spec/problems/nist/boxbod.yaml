name: boxbod
source: NIST Statistical Reference Datasets, nonlinear regression, BoxBOD.dat
unknowns: [b1, b2]
model: y = b1*(1 - exp(-b2*x))
start: [1, 1]
# The second start: --start=100,0.75
