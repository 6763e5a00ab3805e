name: owlqn-box
doc: The scaled subspace OWL-QN within bounds, for problems that have both bounds and an L1 term.
source: a variant of owlqn-scaled, likewise with no convergence proof
extends: owlqn-scaled
define: |
  # v, less the parts that would lead from x out of the bounds.
  inwards(v) = 0 if v < 0 and x <= lower or v > 0 and x >= upper else v
direction:
  pseudo-gradient: |
    left = g + l1 if x > 0 else g - l1
    right = g - l1 if x < 0 else g + l1
    v = -left if left > 0 else -right if right < 0 else 0
    v = inwards(v)
  two-loop: |
    resting = x == 0 or x <= lower or x >= upper
    c = C
    if k == due:
      c = 1 ./ (curvature if k == 0 else curvature + retain ./ C)
    # Coordinates leave zero or a bound only when they promise more than the others do.
    release = sum(c .* v^2 if resting else -c .* v^2) >= 0
    on not resting or (v != 0 and release):
      q = v
      h0 = 0
      for i = newest..oldest:
        w[i] = 1/(Y[i]'*S[i]) if Y[i]'*S[i] > 0 and jammed == 0 else 0
        h0 = (Y[i]'*S[i])/(Y[i]'*(c .* Y[i])) if h0 == 0 and w[i] > 0 else h0
        a[i] = w[i]*(S[i]'*q)
        q = q - a[i]*Y[i]
      q = (h0 if h0 > 0 else 1)*(c .* q)
      for i = oldest..newest:
        b = w[i]*(Y[i]'*q)
        q = q + (a[i] - b)*S[i]
  projection: |
    d = project(q, v) if resting else q
properties:
  descent: v'*d > 0
  least-subgradient: null
traits: [offset-invariant, strictly-f-scale-invariant, strictly-x-scale-invariant, order-invariant, sign-invariant,
  unit-invariant, descends, rests-at-minimum, secant-equation, quadratic-termination, linear-rate]
