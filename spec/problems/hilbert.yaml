name: hilbert
doc: The quadratic of Hilbert's matrix, with condition number 1.5e7 at size 6.
size: {default: 6}
objective: sum(i = 1..n, sum(j = 1..n, x[i]*x[j]/(i + j - 1)))/2
start: 1
minima: 0
