name: wallis
doc: The cubic on which Newton showed his method.
equation: x^3 - 2*x - 5 = 0
start: 2
minima: 0
