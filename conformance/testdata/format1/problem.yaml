name: beale
doc: Beale's function, with flat valleys that lead away from the minimum.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 5
size: 2
define: |
  y = [1.5, 2.25, 2.625]
residuals:
  for i = 1..3: y[i] - x[1]*(1 - x[2]^i)
start: [1, 1]
minima: [0]
