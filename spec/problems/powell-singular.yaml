name: powell-singular
doc: A quartic whose Hessian is singular at the minimum.
source: Moré, Garbow and Hillstrom, ACM TOMS 7(1), 1981, problem 13
size: {default: 4, multiple: 4}
residuals:
  for i = 1..n/4:
    - x[4*i - 3] + 10*x[4*i - 2]
    - sqrt(5)*(x[4*i - 1] - x[4*i])
    - (x[4*i - 2] - 2*x[4*i - 1])^2
    - sqrt(10)*(x[4*i - 3] - x[4*i])^2
start: [3, -1, 0, 1]
minima: 0
