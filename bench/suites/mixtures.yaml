doc: Mixtures on seeded data. Everyone starts from the same k-means++ draw.
goals: [1e-3, 1e-6]
max_iterations: 1000
timeout: 30
budget: 1
solvers: [em, sklearn-gmm]
problems:
  - {name: full-1000x2-k3, synthetic: {rows: 1000, cols: 2, seed: 1}, components: 3}
  - {name: full-5000x4-k10, synthetic: {rows: 5000, cols: 4, seed: 2}, components: 10}
  - name: diagonal-5000x4-k8
    synthetic: {rows: 5000, cols: 4, seed: 5}
    components: 8
    reference: em-diagonal
    solvers: [em-diagonal, sklearn-gmm]
  - name: bernoulli-20000x1000-k10
    synthetic: {rows: 20000, cols: 1000, per_row: 20, ones: true, seed: 6}
    components: 10
    reference: em-bernoulli
    solvers: em-bernoulli
  # In more dimensions the components hardly overlap, so these measure the cost of an iteration.
  - {name: full-5000x32-k4, synthetic: {rows: 5000, cols: 32, seed: 3}, components: 4, iterations: 1}
  - {name: full-100000x8-k8, synthetic: {rows: 100000, cols: 8, seed: 4}, components: 8, iterations: 10}
