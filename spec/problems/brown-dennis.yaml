name: brown-dennis
doc: A fit whose residuals stay large.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 16
size: 4
define: |
  t(i) = i/5
residuals:
  for i = 1..20: (x[1] + t(i)*x[2] - exp(t(i)))^2 + (x[3] + x[4]*sin(t(i)) - cos(t(i)))^2
start: [25, 5, -5, -1]
minima: [85822.2016264]
