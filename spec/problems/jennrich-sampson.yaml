name: jennrich-sampson
doc: Two exponentials that coincide at the minimum.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 6
size: 2
residuals:
  for i = 1..10: 2 + 2*i - (exp(i*x[1]) + exp(i*x[2]))
start: [0.3, 0.4]
minima: [124.362182356]
