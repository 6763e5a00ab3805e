name: kowalik-osborne
doc: A rational model of an enzyme reaction.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 15
size: 4
define: |
  y = [0.1957, 0.1947, 0.1735, 0.16, 0.0844, 0.0627, 0.0456, 0.0342, 0.0323, 0.0235, 0.0246]
  u = [4, 2, 1, 0.5, 0.25, 0.167, 0.125, 0.1, 0.0833, 0.0714, 0.0625]
residuals:
  for i = 1..11: y[i] - x[1]*(u[i]^2 + u[i]*x[2])/(u[i]^2 + u[i]*x[3] + x[4])
start: [0.25, 0.39, 0.415, 0.39]
minima: [0.000307505603849]
