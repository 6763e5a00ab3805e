source: Dai and Kou, A nonlinear conjugate gradient algorithm with an optimal property and an improved Wolfe line search, 2013
extends: cg
update: |
  weight = (g_new'*y)/(d'*y) - (y'*y)/(d'*y)*(g_new'*d)/(d'*y)
  b = max(weight, 0.5*(g_new'*d)/(d'*d))
  p = d
  gain = alpha*(g'*d)
properties: {polak-ribiere: null, other-coefficients: null}
