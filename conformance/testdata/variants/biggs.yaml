source: Biggs, Minimization algorithms making use of non-quadratic properties of the objective function, 1971
extends: lbfgs
update: |
  t = min(max(6*(f - f_new + g_new'*s)/(y'*s) - 2, 0.01), 100)
  if y'*s > skip*norm(s)*norm(y):
    remember S = s, Y = t*y, rho = 1/(t*(y'*s))
    gamma = (y'*s)/(y'*y) if h0 == scaled else 1
