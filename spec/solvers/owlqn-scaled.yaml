name: owlqn-scaled
doc: Subspace OWL-QN whose starting matrix follows the Hessian's diagonal, so that the columns' units do not matter.
source: a variant of owlqn-subspace, likewise with no convergence proof
extends: owlqn-subspace
params:
  memory: {default: 20}
  working_set: {default: yes}
  # The cosine of s and y depends on the units.
  skip: {default: 0}
  alpha0: {doc: share of the scaled gradient that the very first trial step takes}
  retain: {default: 0.05, above: 0, doc: "share of the old diagonal that is added to a new one, so that none collapses"}
  jam: {default: 0.01, min: 0, max: 1, doc: a step length below this is followed by a step that ignores the history}
state:
  scale: null
  C: {shape: vector, start: 1, doc: the inverse of the diagonal}
  due: {shape: scalar, start: 0, doc: "the next step at which to renew it: 0, 4, 20, 84 and so on"}
  jammed: {shape: scalar, start: 0, doc: "1 after a short step, the sign of a coordinate caught just short of zero"}
direction:
  two-loop: |
    c = C
    if k == due:
      c = 1 ./ (curvature if k == 0 else curvature + retain ./ C)
    # Coordinates leave zero only when they promise more than the others do.
    release = sum(c .* v^2 if x == 0 else -c .* v^2) >= 0
    on x != 0 or (pg != 0 and release):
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
step: alpha0 if k == 0 else 1
update: |
  jammed = 1 if alpha < jam and jammed == 0 else 0
  if k == due:
    C = c
    due = 4*(due + 1)
  if y'*s > skip*norm(s)*norm(y):
    remember S = s, Y = y
properties:
  secant:
    optional: true
    claim: jammed == 1 or y'*s <= 0 or y'*q == s'*v
    where: |
      free = 1 if q != 0 else 0
      s = free .* S[newest]
      y = free .* Y[newest]
  one-pair:
    optional: true
    claim: jammed == 1 or stored > 1 or y'*s <= 0 or u*(w'*w) == w*(w'*u)
    where: |
      free = 1 if q != 0 else 0
      s = free .* S[newest]
      y = free .* Y[newest]
      V = I - y*s'/(y'*s)
      u = q - s*(s'*v)/(y'*s)
      w = V'*(c .* (V*(free .* v)))
traits: [offset-invariant, strictly-f-scale-invariant, strictly-x-scale-invariant, order-invariant, sign-invariant,
  unit-invariant, descends, rests-at-minimum, secant-equation, quadratic-termination, linear-rate]
