name: log-cosh
doc: Half the square of a small residual, and the size of a large one.
convex: true
loss: log(cosh(z - b))
