# What the coordinates driver adds to every spec.
params:
  order:
    choices: [cyclic, shuffled, sampled, greedy]
    doc: whether a pass takes the coordinates in turn, in a new random order, drawn with replacement, or always the one that promises most
  working_set: {choices: [no, yes], doc: whether to leave out the columns of a linear model that the L1 term holds at 0}
