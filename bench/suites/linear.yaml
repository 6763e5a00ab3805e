doc: Penalised logistic and least-squares regression, on seeded dense and sparse data.
goals: [1e-3, 1e-6, 1e-9]
max_iterations: 3000
timeout: 20
budget: 0.3
solvers: [owlqn-scaled, owlqn-subspace, owlqn, mowlqn, fista, liblbfgs, liblinear]
problems:
  - name: dense-logistic-l2
    synthetic: {rows: 2000, cols: 100, seed: 1}
    loss: logistic
    l2: 0.5
    solvers: &smooth [owlqn-scaled, lbfgs, bfgs, dfp, sr1, newton, cg, bb, gd, nesterov,
                      gonum-lbfgs, gonum-bfgs, gonum-newton, gonum-gd, liblbfgs, liblinear, scipy-bfgs, scipy-lbfgsb]
  - name: dense-squares-l2
    synthetic: {rows: 2000, cols: 100, seed: 2}
    loss: squares
    l2: 0.5
    solvers: *smooth
  - name: sparse-logistic-l2
    synthetic: {rows: 5000, cols: 10000, per_row: 30, seed: 3}
    loss: logistic
    l2: 0.5
    solvers: [owlqn-scaled, lbfgs, cg, bb, gonum-lbfgs, liblbfgs, liblinear, scipy-lbfgsb]
  - name: dense-logistic-l1
    synthetic: {rows: 2000, cols: 100, seed: 4}
    loss: logistic
    l1: 5
  - name: dense-lasso
    synthetic: {rows: 500, cols: 1000, seed: 5}
    loss: squares
    l1: 50
  - name: sparse-logistic-l1
    synthetic: {rows: 5000, cols: 10000, per_row: 30, seed: 6}
    loss: logistic
    l1: 1
  - name: binary-logistic-l1
    synthetic: {rows: 10000, cols: 300, per_row: 15, ones: true, seed: 7}
    loss: logistic
    l1: 1
  - name: binary-elastic-net
    synthetic: {rows: 5000, cols: 10000, per_row: 30, ones: true, seed: 8}
    loss: logistic
    l1: 1
    l2: 0.5
    intercept: true
  # Stochastic methods get the accuracies that they are meant for.
  - name: tall-logistic-l2
    synthetic: {rows: 20000, cols: 300, per_row: 15, seed: 9}
    loss: logistic
    l2: 0.5
    goals: [1e-1, 1e-2]
    max_iterations: 300
    solvers: [lbfgs, sgd, adam, liblinear, sklearn-sgd]
