name: lm
doc: Levenberg-Marquardt for least squares, scaled as in MINPACK. It holds the unknowns that press on a bound.
source: Moré, The Levenberg-Marquardt algorithm, implementation and theory, 1978, with the constants of MINPACK's lmder
driver: line-search
params:
  factor: {default: 1, above: 0, doc: "the first radius, as a multiple of the scaled x; MINPACK suggests 100"}
  eta: {default: 1e-4, min: 0, below: 0.25, doc: share of the predicted decrease that a step must achieve}
  slack: {default: 0.1, above: 0, below: 1, doc: share of the radius by which a damped step may miss it}
  ridge: {default: 1e-15, min: 0, doc: "share of its diagonal that is added to J'*J, to keep that definite"}
state:
  D: {shape: vector, start: "lengths(jacobian) if lengths(jacobian) > 0 else 1", doc: the greatest length that each column of J has had}
  radius: {shape: scalar, start: "factor*(norm(D .* x) if any(x != 0) else sqrt(f))"}
  damping: {shape: scalar, start: 0, doc: the first guess at the next damping}
define: |
  lengths(J) = sqrt(diag(J'*J))
  correction(z, M) = (z'*z)/(z'*solve(M, z))*(norm(z) - radius)/radius
direction:
  scale: |
    scale = max(D, lengths(jacobian))
    w = 0 if x <= lower and g > 0 or x >= upper and g < 0 or lengths(jacobian) == 0 else 1 ./ scale
    A = diag(w)*(jacobian'*jacobian)*diag(w)
    B = A + diag(ridge*diag(A) if w > 0 else 1)
    b = -w .* g/2
  damping: |
    # z is the scaled step. Newton's iteration on the damping mu brings its length near the radius.
    mu = 0
    z = solve(B, b)
    if norm(z) > (1 + slack)*radius:
      least = correction(z, B)
      mu = min(max(damping, least), norm(b)/radius)
      z = solve(B + mu*I, b)
      change = correction(z, B + mu*I)
      while abs(norm(z) - radius) > slack*radius:
        mu = max(least, mu + change)
        z = solve(B + mu*I, b)
        change = correction(z, B + mu*I)
    d = w .* z
    reach = radius if k > 0 else min(radius, norm(z))
  model: |
    t = min(max(d, lower - x), upper - x)
    predicted = -(g'*t + t'*(jacobian'*jacobian)*t)
accept: f - f_new > eta*max(predicted, 0)
reject: |
  # The least point of the parabola along the step, kept from 0.1 to 0.5.
  shrink = 0.5 if f_new <= f else max(g'*d/(2*(g'*d - (f_new - f))), 0.1)
  radius = shrink*min(reach, 10*norm(z))
  damping = mu/shrink
update: |
  D = scale
  if f - f_new <= predicted/4:
    radius = min(reach, 10*norm(z))/2
    damping = 2*mu
  else:
    good = mu == 0 or f - f_new >= 3/4*predicted
    radius = 2*norm(z) if good else reach
    damping = mu/2 if good else mu
properties:
  decrease: f_new < f
  within: norm(scale .* d) <= (1 + slack)*old(radius)
  scaling: all(D >= old(D) and D >= lengths(jacobian))
  # Equation 2.3 of the paper, in the unknowns that are free.
  damped-gauss-newton: all(w == 0 or jacobian'*(jacobian*d) + (mu*scale^2 + ridge*lengths(jacobian)^2) .* d == -jacobian'*residuals)
  undamped-inside: mu == 0 or norm(scale .* d) >= (1 - slack)*old(radius)
traits: [strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, unit-invariant, order-invariant,
  sign-invariant, descends, rests-at-minimum, quadratic-rate]
