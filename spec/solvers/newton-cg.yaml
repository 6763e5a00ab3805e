name: newton-cg
doc: Truncated Newton, which solves for the step by conjugate gradients and needs only products with the Hessian.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithm 7.1
driver: line-search
params:
  forcing: {default: 0.5, above: 0, below: 1, doc: the greatest share of the gradient that the step may leave unexplained}
  measure: {choices: [euclidean, absolute], doc: "the norm in which that is measured; SciPy's is the sum of absolute values"}
  flat: {default: 1e-12, min: 0, below: 1, doc: the iteration ends unless the cosine of p and hessian*p exceeds this}
  floor: {default: 0, min: 0, doc: "it also ends unless p'*hessian*p exceeds this; SciPy's is 6.66e-16"}
  max_rounds: {default: 10000}
define: |
  size(v) = norm(v) if measure == euclidean else sum(abs(v))
direction: |
  tolerance = min(forcing, sqrt(size(g)))*size(g)
  z = 0*g
  r = g
  p = -g
  curved = tolerance >= 0
  while curved and size(r) > tolerance:
    Bp = hessian*p
    curved = p'*Bp > max(flat*norm(p)*norm(Bp), floor)
    if curved:
      a = (r'*r)/(p'*Bp)
      z = z + a*p
      next = r + a*Bp
      p = (next'*next)/(r'*r)*p - next
      r = next
  d = z if any(z != 0) else -g
search: strong-wolfe
properties:
  descent: g'*d < 0
  decrease: f_new <= f + c1*alpha*(g'*d)
  curvature:
    optional: true
    claim: abs(g_new'*d) <= c2*abs(g'*d) if search == strong-wolfe else search != wolfe or g_new'*d >= c2*(g'*d)
  inexact-newton:
    optional: true
    claim: r - g == hessian*z and (not curved or size(r) <= forcing*size(g))
traits: [offset-invariant, origin-invariant, rotation-invariant, descends, rests-at-minimum, superlinear-rate]
