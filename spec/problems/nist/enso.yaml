name: enso
source: NIST Statistical Reference Datasets, nonlinear regression, ENSO.dat
unknowns: [b1, b2, b3, b4, b5, b6, b7, b8, b9]
model: y = b1 + b2*cos(2*pi*x/12) + b3*sin(2*pi*x/12) + b5*cos(2*pi*x/b4) + b6*sin(2*pi*x/b4) + b8*cos(2*pi*x/b7) + b9*sin(2*pi*x/b7)
start: [11, 3, 0.5, 40, -0.7, -1.3, 25, -0.3, 1.4]
# The second start: --start=10,3,0.5,44,-1.5,0.5,26,-0.1,1.5
