name: eckerle4
source: NIST Statistical Reference Datasets, nonlinear regression, Eckerle4.dat
unknowns: [b1, b2, b3]
model: y = (b1/b2)*exp(-0.5*((x - b3)/b2)^2)
start: [1, 10, 500]
# The second start: --start=1.5,5,450
