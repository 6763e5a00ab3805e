name: em-diagonal
doc: Expectation-maximisation for a mixture of Gaussians with diagonal covariance matrices.
extends: em
pin: {covariance: diagonal}
