name: thurber
source: NIST Statistical Reference Datasets, nonlinear regression, Thurber.dat
unknowns: [b1, b2, b3, b4, b5, b6, b7]
model: y = (b1 + b2*x + b3*x^2 + b4*x^3)/(1 + b5*x + b6*x^2 + b7*x^3)
start: [1000, 1000, 400, 40, 0.7, 0.3, 0.03]
# The second start: --start=1300,1500,500,75,1,0.4,0.05
