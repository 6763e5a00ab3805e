name: cd-screened
doc: Coordinate descent on working sets of centred columns, under an L1 weight that falls by steps.
source: Friedman, Hastie and Tibshirani, Regularization paths for generalized linear models via coordinate descent, Journal of Statistical Software 33(1), 2010
extends: cd
params:
  working_set: {default: yes}
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, sign-invariant,
  unit-invariant, rests-at-minimum, linear-rate]
