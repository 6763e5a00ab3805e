doc: The 35 problems of Moré, Garbow and Hillstrom (1981), from their standard starts.
goals: [1e-3, 1e-6, 1e-9]
max_iterations: 2000
sample_time: 0.0005
budget: 0.1
solvers: [lbfgs, bfgs, bfgs-damped, broyden, dfp, sr1, newton, cg, bb, gd, nesterov,
          gonum-lbfgs, gonum-bfgs, gonum-newton, gonum-gd, liblbfgs, scipy-bfgs, scipy-lbfgsb]
problems:
  - rosenbrock
  - {problem: freudenstein-roth, optimum: 48.98425367924002} # the local minimum to which the start leads
  - powell-badly-scaled
  - brown-badly-scaled
  - beale
  - jennrich-sampson
  - helical-valley
  - bard
  - gaussian
  - meyer
  - gulf
  - box3d
  - powell-singular
  - wood
  - kowalik-osborne
  - brown-dennis
  - osborne1
  - biggs-exp6
  - osborne2
  - watson
  - extended-rosenbrock
  - extended-powell
  - penalty1
  - penalty2
  - variably-dimensioned
  - {problem: trigonometric, optimum: 2.7950561218794563e-05} # likewise
  - brown-almost-linear
  - discrete-boundary
  - discrete-integral
  - broyden-tridiagonal
  - broyden-banded
  - linear-full-rank
  - linear-rank1
  - linear-rank1-zero
  - chebyquad
