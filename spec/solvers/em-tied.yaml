name: em-tied
doc: Expectation-maximisation for a mixture of Gaussians that share one covariance matrix.
source: Celeux and Govaert, Gaussian parsimonious clustering models, Pattern Recognition 28(5), 1995, the model with equal matrices
extends: em
component:
  Sigma: {shape: symmetric, shared: true, diagonal: covariance == diagonal, doc: covariance}
maximise:
  moments: |
    mu = mean(z)
    Sigma = pooled(mean((z - mu)*(z - mu)' + C)) + ridge*I
