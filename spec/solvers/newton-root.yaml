name: newton-root
doc: Newton's method for equations h = 0. Unless asked to be plain, it keeps one unknown inside a bracket, and makes the steps of a system lower the sum of squares.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithms 11.1 and 11.4; the bracket is used as in Press et al., Numerical Recipes, section 9.4
driver: line-search
solves: equation
params:
  mode: {choices: [safeguarded, plain], doc: plain takes every Newton step as it is}
  gain: {default: 1e-4, min: 0, below: 0.5, doc: share of the predicted decrease that a system's step must achieve}
  singular: {default: 1e-8, above: 0, below: 1, doc: "a system's step is damped unless the size of h exceeds this share of the step's, in units that make the Jacobian's columns equally long"}
state:
  best_x: {shape: vector, start: x, doc: the iterate at which h was least in size}
  best_size: {shape: vector, start: abs(g), doc: the size of h there}
  opposite_x: {shape: vector, start: inf, doc: "a point at which h has the other sign, once there is one"}
  last_length: {shape: scalar, start: 0, doc: the length of the last step}
direction: |
  d = -solve(jacobian, h)
  if mode == safeguarded and n > 1:
    # Where the Jacobian is singular or nearly so, take Levenberg and Marquardt's step.
    lengths = diag(jacobian'*jacobian)
    if not sqrt(f) > singular*sqrt(lengths'*d^2):
      d = -solve(jacobian'*jacobian + diag(sqrt(singular)*lengths if lengths > 0 else 1), jacobian'*h)
  if mode == safeguarded and n == 1:
    if all(opposite_x < inf):
      # Bisect unless Newton's step stays in the bracket, and is clearly shorter than the last.
      across = opposite_x - x
      if not all(sign(d) == sign(across) and abs(d) < min(abs(across), 0.9*last_length)):
        d = across/2
    else:
      if all(abs(h) > best_size or dh == 0):
        # Newton's step has failed. Look ever further to either side of the best
        # point for a change of sign, and failing that go back towards it.
        d = (best_x - x)/2
        offset = max(abs(best_x), 1)/1024
        seeking = 96
        while seeking > 0:
          seeking = seeking - 1
          offset = -1.25*offset
          if all(sign(gradient(best_x + offset)) == -sign(h)):
            d = best_x + offset - x
            seeking = 0
search: backtracking if mode == safeguarded else none
trial: min(max(x + alpha*d, lower), upper)
# For one unknown, backtracking serves only to shorten a step that leaves the domain of h.
accept: n == 1 or f_new <= f + 2*gain*alpha*(h'*jacobian*d)
update: |
  if all(sign(g_new) == -sign(g)):
    opposite_x = x if all(opposite_x < inf) else best_x
  if all(abs(g_new) < best_size):
    best_x = x_new
    best_size = abs(g_new)
  last_length = norm(s)
properties:
  decrease: n == 1 or mode == plain or f_new <= f
  tangent: jacobian*d == -h or mode == safeguarded and n > 1 or mode == safeguarded and all(old(opposite_x) < inf or abs(h) > old(best_size) or dh == 0)
  bracket:
    optional: true
    claim: mode == plain or n > 1 or all(old(opposite_x) == inf) or all((x_new - x) .* (old(opposite_x) - x_new) >= 0)
traits: [strictly-f-scale-invariant, strictly-x-scale-invariant, affine-invariant, rests-at-minimum, quadratic-rate]
