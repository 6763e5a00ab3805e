format: 1
name: stored
doc: A suite as release 1 read it.
samples: 2
seeds: 1
goals: [1e-3]
max_iterations: 500
peers:
  - {name: still, command: [sh, peer.sh]}
  - {name: missing, command: [no-such-solver]}
solvers: [bfgs, {name: short, solver: lbfgs, set: {memory: 3}}, still, missing]
problems:
  - {problem: beale, source: "Moré, Garbow and Hillstrom"}
  - {name: lasso, synthetic: {rows: 20, cols: 3, seed: 1}, loss: squares, l1: 1, solvers: [owlqn, bfgs]}
