source: Al-Baali, Damped techniques for enforcing convergence of quasi-Newton methods, 2014
extends: lbfgs
update: |
  Bs = -alpha*g
  ratio = (y'*s)/(s'*Bs)
  phi = 0.9/(1 - ratio) if ratio < 0.1 else 9/(ratio - 1) if ratio > 10 else 1
  z = y if k == 0 else phi*y + (1 - phi)*Bs
  if z'*s > skip*norm(s)*norm(z):
    remember S = s, Y = z, rho = 1/(z'*s)
    gamma = (z'*s)/(z'*z) if h0 == scaled else 1
