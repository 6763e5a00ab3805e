name: lanczos2
source: NIST Statistical Reference Datasets, nonlinear regression, Lanczos2.dat
unknowns: [b1, b2, b3, b4, b5, b6]
model: y = b1*exp(-b2*x) + b3*exp(-b4*x) + b5*exp(-b6*x)
start: [1.2, 0.3, 5.6, 5.5, 6.5, 7.6]
# The second start: --start=0.5,0.7,3.6,4.2,4,6.3
