name: owlqn-subspace
doc: OWL-QN with its curvature pairs restricted to the free coordinates, and its direction projected only at zero.
source: a variant of Andrew and Gao's OWL-QN, with no convergence proof; a failed search restarts it from steepest descent
extends: owlqn
history: {keep: memory, vectors: [S, Y]}
direction:
  two-loop: |
    on x != 0 or pg != 0:
      q = v
      h0 = 0
      for i = newest..oldest:
        # A weight of 0 leaves out a pair with no positive curvature here.
        w[i] = 1/(Y[i]'*S[i]) if Y[i]'*S[i] > 0 else 0
        h0 = (Y[i]'*S[i])/(Y[i]'*Y[i]) if h0 == 0 and w[i] > 0 else h0
        a[i] = w[i]*(S[i]'*q)
        q = q - a[i]*Y[i]
      q = (h0 if h0 > 0 else scale)*q
      for i = oldest..newest:
        b = w[i]*(Y[i]'*q)
        q = q + (a[i] - b)*S[i]
  projection: |
    d = q if x != 0 else project(q, v)
update: |
  if y'*s > skip*norm(s)*norm(y):
    remember S = s, Y = y
    scale = (y'*s)/(y'*y)
properties:
  secant:
    optional: true
    claim: y'*s <= 0 or y'*q == s'*v
    where: |
      free = 1 if q != 0 else 0
      s = free .* S[newest]
      y = free .* Y[newest]
  one-pair:
    optional: true
    claim: stored > 1 or y'*s <= 0 or u*(w'*w) == w*(w'*u)
    where: |
      free = 1 if q != 0 else 0
      s = free .* S[newest]
      y = free .* Y[newest]
      V = I - y*s'/(y'*s)
      u = q - s*(s'*v)/(y'*s)
      w = V'*(V*(free .* v))
traits: [offset-invariant, strictly-f-scale-invariant, strictly-x-scale-invariant, order-invariant, sign-invariant, descends,
  rests-at-minimum, secant-equation, quadratic-termination, linear-rate]
