source: Yamashita and Fukushima, On the rate of convergence of the Levenberg-Marquardt method, 2001
driver: line-search
assumes: [well-scaled]
direction: |
  mu = residuals'*residuals
  d = -solve(jacobian'*jacobian + mu*I, jacobian'*residuals)
search: backtracking
