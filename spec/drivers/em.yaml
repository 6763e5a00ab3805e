# What the EM driver adds to every spec.
params:
  restarts: {default: 0, integer: true, min: 0, doc: "further runs from seeded starts, of which the best is kept"}
support: _support = 0 < 1
collapsed: _collapsed = 1 < 0
