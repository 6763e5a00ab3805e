name: counts
doc: The rows of the committed baseline. They use no function of package math that may differ between machines.
max_iterations: 500
seeds: 1
solvers: [lbfgs, bfgs, bfgs-damped, broyden, dfp, sr1, cg, bb, owlqn]
problems:
  - rosenbrock
  - wood
  - {problem: extended-powell, size: 100}
  - name: dense-logistic
    synthetic: {rows: 300, cols: 21, seed: 1}
    loss: logistic
    l2: 0.5
    solvers: [lbfgs, bfgs, gd, nesterov, owlqn-scaled]
  - name: dense-lasso
    synthetic: {rows: 100, cols: 51, seed: 2}
    loss: squares
    l1: 5
    intercept: true
    solvers: &l1 [owlqn, owlqn-subspace, owlqn-scaled, mowlqn, fista]
  - name: sparse-logistic
    synthetic: {rows: 500, cols: 1000, per_row: 15, seed: 3}
    loss: logistic
    l1: 0.5
    solvers: *l1
  - name: binary-logistic
    synthetic: {rows: 1000, cols: 100, per_row: 10, ones: true, seed: 4}
    loss: logistic
    l1: 1
    solvers: *l1
  - name: tall-logistic
    synthetic: {rows: 2000, cols: 50, per_row: 10, seed: 5}
    loss: logistic
    l2: 0.5
    goals: 1e-2
    solvers: [sgd, adam]
  - name: gaussian-mixture
    synthetic: {rows: 1000, cols: 4, seed: 4}
    components: 3
    solvers: em
  - name: diagonal-mixture
    synthetic: {rows: 1000, cols: 3, seed: 5}
    components: 3
    reference: em-diagonal
    solvers: em-diagonal
  - name: binary-mixture
    synthetic: {rows: 1000, cols: 60, per_row: 8, ones: true, seed: 6}
    components: 3
    reference: em-bernoulli
    solvers: em-bernoulli
