name: meyer
doc: A badly scaled model of a thermistor.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 10
size: 3
define: |
  y = [34780, 28610, 23650, 19630, 16370, 13720, 11540, 9744, 8261, 7030, 6005, 5147, 4427, 3820,
    3307, 2872]
  t(i) = 45 + 5*i
residuals:
  for i = 1..16: x[1]*exp(x[2]/(t(i) + x[3])) - y[i]
start: [0.02, 4000, 250]
minima: [87.9458551709]
