name: osborne1
doc: Two exponentials and a constant through 33 points.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 17
size: 5
define: |
  y = [0.844, 0.908, 0.932, 0.936, 0.925, 0.908, 0.881, 0.85, 0.818, 0.784, 0.751, 0.718, 0.685,
    0.658, 0.628, 0.603, 0.58, 0.558, 0.538, 0.522, 0.506, 0.49, 0.478, 0.467, 0.457, 0.448, 0.438,
    0.431, 0.424, 0.42, 0.414, 0.411, 0.406]
  t(i) = 10*(i - 1)
residuals:
  for i = 1..33: y[i] - (x[1] + x[2]*exp(-t(i)*x[4]) + x[3]*exp(-t(i)*x[5]))
start: [0.5, 1.5, -1, 0.01, 0.02]
minima: [5.46489469748e-5]
