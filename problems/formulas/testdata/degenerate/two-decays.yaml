# 0.005*exp(-12*t) + 0.002*exp(-t), to five decimals. Wherever b = d and a*c < 0, there is a line of minima.
unknowns: [a, b, c, d]
define: y = [0.00332, 0.00209, 0.00162, 0.00138, 0.00123, 0.0011, 0.00099, 0.0009, 0.00081, 0.00074]
residuals:
  - for i = 1..10: y[i] - a*exp(-b*i/10) - c*exp(-d*i/10)
start: [-0.04, 2.01, 0.043, 2]
