name: hager-zhang
doc: Hager and Zhang's conjugate gradients, with their search for the approximate Wolfe conditions.
source: Hager and Zhang, Algorithm 851, CG_DESCENT, ACM TOMS 32(1), 2006; either test may end a search, as in SIAM Journal on Optimization 16(1), 2005
driver: line-search
params:
  delta: {default: 0.1, above: 0, below: 0.5, doc: share of the predicted decrease that a step must achieve}
  sigma: {default: 0.9, above: 0, below: 1, doc: share of the slope that may remain after a step}
  epsilon: {default: 1e-6, min: 0, doc: share of f by which a step that meets the approximate conditions may raise it}
  eta: {default: 0.01, above: 0, doc: sets the lower limit on the weight of the last direction}
  gamma: {default: 0.66, min: 0.5, below: 1, doc: a bracket that two secant steps do not shrink to this share is bisected}
  rho: {default: 5, above: 1, doc: factor that lengthens the step until there is a bracket}
  psi0: {default: 0.01, above: 0, doc: "the very first trial step, as a share of x"}
  psi1: {default: 0.1, above: 0, doc: share of the last step length at which a parabola is fitted}
  psi2: {default: 2, above: 0, doc: factor on the last step length when that parabola has no minimum}
state:
  p: {shape: vector, start: 0, doc: the last direction times its weight in the next}
  length: {shape: scalar, start: 0, doc: the last step length}
define: |
  secant(u, slope_u, v, slope_v) = (u*slope_v - v*slope_u)/(slope_v - slope_u)
direction:
  conjugate: |
    d = p - g
    slope = g'*d
  first-trial: |
    if k == 0:
      first = psi0*max(abs(x))/max(abs(g)) if any(x != 0) else psi0*abs(f)/(g'*g) if f != 0 else 1
    else:
      near = psi1*length
      rise = value(x + near*d) - f
      first = slope*near^2/(2*(slope*near - rise)) if rise <= 0 and rise > slope*near else psi2*length
  bracket: |
    allowance = epsilon*abs(f)
    low = 0
    low_slope = slope
    high = inf
    high_slope = slope
    # The last round of secant steps began with the bracket from a to b, and the trial c.
    a = low
    b = high
    c = high
step: first
accept: >-
  g_new'*d >= sigma*slope and
  (f_new - f <= delta*alpha*slope or g_new'*d <= (2*delta - 1)*slope and f_new - f <= allowance)
reject:
  update: |
    # A point that is too high, or not finite, counts as falling.
    new_slope = g_new'*d if f_new < inf else slope
    if new_slope < 0 and f_new - f <= allowance:
      second = secant(low, low_slope, alpha, new_slope)
      low = alpha
      low_slope = new_slope
    else:
      second = secant(high, high_slope, alpha, new_slope)
      high = alpha
      high_slope = new_slope
  next: |
    if high_slope < 0:
      alpha = rho*alpha if high == inf else (low + high)/2
    else:
      if alpha == c and low < second and second < high:
        alpha = second
      else:
        if high - low > gamma*(b - a):
          alpha = (low + high)/2
        else:
          a = low
          b = high
          c = secant(low, low_slope, high, high_slope)
          alpha = c
update: |
  weight = (y - 2*(y'*y)/(d'*y)*d)'*g_new/(d'*y)
  p = max(weight, -1/(norm(d)*min(eta, norm(g))))*d
  length = alpha
properties:
  # Theorem 1.1 of the 2005 paper, which holds whatever the search.
  descent: g'*d <= -7/8*(g'*g)
  curvature: search != own or g_new'*d >= sigma*(g'*d)
  bounded: f_new <= f + epsilon*abs(f)
traits: [f-scale-invariant, origin-invariant, x-scale-invariant, rotation-invariant, descends, rests-at-minimum,
  quadratic-termination, linear-rate]
