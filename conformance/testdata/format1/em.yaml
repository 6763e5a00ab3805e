format: 1
name: own-em
doc: Expectation-maximisation for a mixture of Gaussians, with missing cells as latent values.
source: Dempster, Laird and Rubin, 1977; for missing cells, Ghahramani and Jordan, 1994
driver: em

# Parameters, which --set NAME=VALUE changes.
params:
  covariance: {choices: [full, diagonal], doc: the form of each covariance matrix}
  floor: {default: 1e-9, min: 0, below: 1, doc: "least variance in any direction, as a share of the data's"}
  ridge: {default: 0, min: 0, doc: added to each variance after every M-step}

# Functions for every section.
define: |
  least(v) = floor*diag(v if v > 0 else 1)

# The parameters of one component: each a scalar, a vector or a symmetric matrix.
component:
  mu: {shape: vector, doc: mean}
  Sigma: {shape: symmetric, diagonal: covariance == diagonal, doc: covariance}

# A component's first parameters, from its centre and each column's spread, average and variance.
start: |
  mu = centre
  Sigma = atleast(diag(spread), least(variance))

# logp, the log density of the row a. seen is 1 for a cell that is present, and 0 for one that is missing.
density: |
  # O keeps the cells that the row has. In a complete row, S is Sigma and r is a - mu.
  O = diag(seen)
  S = O*Sigma*O + (I - O)
  r = O*(a - mu)
  logp = -(sum(seen)*log(2*pi) + logdet(S) + r'*solve(S, r))/2

# The M-step. mean(...) averages over the rows, weighted by the component's responsibility for each.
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
    Sigma = atleast(Sigma, least(variance))

# Whether the component rests on its floor.
collapsed: not posdef(Sigma - 1.001*least(variance))

# Claims that optbench check tests for each component after each step, from f to f_new.
properties:
  rising-likelihood: f_new <= f or ridge > 0
  positive-definite: posdef(Sigma)

# A spec may also have: pin, storage, support.
