name: square-root
doc: An equation for the square root of 2.
equation: x^2 = 2
start: 1
minima: 0
