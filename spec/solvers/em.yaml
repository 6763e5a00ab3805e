name: em
doc: Expectation-maximisation for a mixture of Gaussians, with missing cells as latent values.
source: Dempster, Laird and Rubin, 1977; for missing cells, Ghahramani and Jordan, 1994
driver: em
params:
  covariance: {choices: [full, diagonal], doc: the form of each covariance matrix}
  floor: {default: 1e-9, min: 0, below: 1, doc: "least variance in any direction, as a share of the data's"}
  ridge: {default: 0, min: 0, doc: added to each variance after every M-step}
define: |
  least(v) = floor*diag(v if v > 0 else 1)
  # A component that spans far values is far wider than variance, and must stay invertible.
  floor_under(A) = diag(max(diag(least(variance)), floor*diag(A)/1000)) if covariance == full else least(variance)
component:
  mu: {shape: vector, doc: mean}
  Sigma: {shape: symmetric, diagonal: covariance == diagonal, doc: covariance}
start: |
  mu = centre
  Sigma = atleast(diag(spread), least(variance))
density: |
  # O keeps the cells that the row has. In a complete row, S is Sigma and r is a - mu.
  O = diag(seen)
  S = O*Sigma*O + (I - O)
  r = O*(a - mu)
  logp = -(sum(seen)*log(2*pi) + logdet(S) + r'*solve(S, r))/2
maximise:
  missing: |
    # The row's mean and covariance, given the cells that it has.
    z = a if seen == 1 else mu + Sigma*solve(S, r)
    C = (I - O)*(Sigma - Sigma*solve(S, O*Sigma))*(I - O)
  moments: |
    mu = mean(z)
    Sigma = mean((z - mu)*(z - mu)' + C) + ridge*I
  floor: |
    # This is the exact maximum under the floor, so the likelihood still rises.
    Sigma = atleast(Sigma, floor_under(Sigma))
# The margins are wider than rounding.
collapsed: not posdef(Sigma - 1.001*floor_under(2*Sigma))
properties:
  rising-likelihood: f_new <= f or ridge > 0
  positive-definite: posdef(Sigma)
