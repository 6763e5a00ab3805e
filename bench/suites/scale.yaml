doc: A solver's own time for a fixed number of iterations, without the objective, as n grows.
timeout: 60
budget: 2
problems:
  - name: limited-memory
    problem: quadratic
    size: [1000, 10000, 100000, 1000000]
    iterations: 40
    own_time: true
    solvers: [lbfgs, gonum-lbfgs, liblbfgs]
  - name: dense
    problem: quadratic
    size: [100, 300, 1000, 3000]
    iterations: 40
    own_time: true
    solvers: [bfgs, dfp, sr1, gonum-bfgs]
