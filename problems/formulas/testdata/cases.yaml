name: cases
doc: Has an if among its definitions, and a function of its own under a name of the language's.
unknowns: [a, b]
start: [0.3, 0.7]
define: |
  tanh(u) = u^3
  if a > b:
    t = a - b
    w = t^2
  else:
    w = expm1(a - b)
objective: w*b + tanh(a) + atan2(a, b)^2 + log(cosh(a*b)) + digamma(2 + a*b)
