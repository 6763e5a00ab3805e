doc: Every function and operator.
unknowns: [a, b]
objective: >
  abs(a - 1)*sign(b) + floor(a)*b + sqrt(a + b) + exp(a*b) + log(a/b) + log1p(a*b) + softplus(a - b)
  + sigmoid(a*b) + sin(a)*cos(b) + tan(a*b) + asin(a*b) + acos(a - b) + atan(a/b) + sinh(a)*cosh(b)
  + tanh(a*b) + erf(a*b) + a^b + 2^a + (-a)^3 + b^-1.5 + a^11 + a^0.3 + max(a, b^2) + min(a^2, b)
  + (a*b if a < b and not a == 0 or b >= 9 else a/b) + min(a, sqrt(b - 9) if b > 9 else 2) + pi*eps
start: [0.3, 0.7]
