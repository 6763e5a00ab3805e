doc: A few small problems of each kind, in seconds and with no other file.
max_iterations: 2000
sample_time: 0.001
solvers: [lbfgs, bfgs, newton, cg, gonum-lbfgs, gonum-bfgs, gonum-newton]
problems:
  - problem: rosenbrock
  - {name: rosenbrock-100, problem: rosenbrock, size: 100}
  - {problem: kepler, solvers: newton-root}
  - name: dense-logistic
    synthetic: {rows: 500, cols: 40, seed: 1}
    loss: logistic
    l2: 0.5
    solvers: [lbfgs, bfgs, bfgs-damped, broyden, dfp, sr1, newton, cg, bb, gd, nesterov,
              gonum-lbfgs, gonum-bfgs, gonum-newton, gonum-gd]
  - name: sparse-l1-logistic
    synthetic: {rows: 1000, cols: 2000, per_row: 15, ones: true, seed: 2}
    loss: logistic
    l1: 1
    solvers: [owlqn, owlqn-subspace, owlqn-scaled, mowlqn, fista]
  - name: tall-logistic
    synthetic: {rows: 4000, cols: 20, seed: 3}
    loss: logistic
    l2: 0.5
    goals: 1e-2
    max_iterations: 100
    solvers: [lbfgs, sgd, adam, adagrad, svrg, saga]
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
