name: em-student
doc: Expectation-maximisation for a mixture of Student's t distributions, each with its own degrees of freedom. Outliers move it little.
source: Peel and McLachlan, Robust mixture modelling using the t distribution, Statistics and Computing 10, 2000; for missing cells, Liu and Rubin, 1995
extends: em
params:
  first_nu: {default: 10, above: 0, doc: the degrees of freedom at the start}
  max_nu: {default: 200, above: 0, doc: "the most degrees of freedom, at which a component is all but Gaussian"}
define: |
  excess(v) = log(v/2) - digamma(v/2)
component:
  Sigma: {shape: symmetric, diagonal: covariance == diagonal, doc: scale matrix}
  nu: {shape: scalar, doc: degrees of freedom}
start: |
  mu = centre
  Sigma = atleast(diag(spread), least(variance))
  nu = min(first_nu, max_nu)
density: |
  # O keeps the cells that the row has. In a complete row, S is Sigma and r is a - mu.
  O = diag(seen)
  S = O*Sigma*O + (I - O)
  r = O*(a - mu)
  p = sum(seen)
  delta = r'*solve(S, r)
  logp = lgamma((nu + p)/2) - lgamma(nu/2) - (p*log(pi*nu) + logdet(S) + (nu + p)*log1p(delta/nu))/2
maximise:
  moments: |
    # u is the expected precision of the row.
    u = (nu + p)/(nu + delta)
    mu = mean(u*z)/mean(u)
    Sigma = mean(u*(z - mu)*(z - mu)' + C) + ridge*I
  freedom: |
    # The new nu has this excess. Newton's iteration rises to it, as excess(v) > 1/v.
    goal = max(mean(u - log(u) + excess(nu + p)) - 1, excess(max_nu))
    nu = 1/goal
    change = nu
    while change > 1e-7*nu:
      change = (excess(nu) - goal)/(polygamma(1, nu/2)/2 - 1/nu)
      nu = nu + change
properties:
  freedom: nu > 0 and nu <= max_nu
