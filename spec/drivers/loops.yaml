# What every driver adds to a spec that has a while loop.
params:
  max_rounds: {default: 100, integer: true, min: 0, doc: the most rounds of a while loop}
