name: newton
doc: Newton's method, with a line search and a shifted Hessian unless asked to be plain.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithms 3.2 and 3.3
driver: line-search
params:
  mode: {choices: [safeguarded, plain], doc: plain takes the full step with the Hessian as it is}
  shift: {default: 1e-10, above: 0, doc: "the first multiple of I to try, as a share of the largest diagonal entry"}
direction: |
  tau = 0
  size = max(abs(diag(hessian)))
  while not posdef(hessian + tau*I) and mode == safeguarded:
    tau = max(4*tau, shift*size if size > 0 else norm(g))
  d = -solve(hessian + tau*I, g)
  if tau > 0:
    # The least shift that works leaves the matrix nearly singular, and the step wild.
    tau = 2*tau
    d = -solve(hessian + tau*I, g)
search: strong-wolfe if mode == safeguarded else none
properties:
  newton-equation: hessian*d + tau*d == -g
  descent: mode == plain or g'*d < 0
  decrease: mode == plain or f_new <= f + c1*alpha*(g'*d)
  # Newton's own step is taken wherever it descends, which gives quadratic convergence.
  unshifted:
    optional: true
    claim: tau == 0 or not posdef(hessian)
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, affine-invariant, descends,
  rests-at-minimum, secant-equation, quadratic-termination, quadratic-rate]
