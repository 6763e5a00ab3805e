name: quadratic-rotated
doc: A quadratic with a dense Hessian and condition number 1e6.
size: {default: 20, min: 2}
define: |
  # z is x - 1, reflected in the plane whose normal is (1, 2, ..., n).
  z(i) = x[i] - 1 - 2*i*sum(j = 1..n, j*(x[j] - 1))/sum(j = 1..n, j^2)
objective: sum(i = 1..n, exp(log(1e6)*(i - 1)/(n - 1))*z(i)^2)/2
start: 0
minima: 0
