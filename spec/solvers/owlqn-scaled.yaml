name: owlqn-scaled
doc: Subspace OWL-QN whose starting matrix follows the Hessian's diagonal, so that the columns' units do not matter.
source: a variant of owlqn-subspace, likewise with no convergence proof
extends: owlqn-subspace
params:
  memory: {default: 15}
  alpha0: {doc: share of the scaled gradient that the very first trial step takes}
  retain: {default: 0.05, above: 0, doc: "share of the old diagonal that is added to a new one, so that none collapses"}
state:
  scale: null
  C: {shape: vector, start: 1, doc: the inverse of the diagonal}
  due: {shape: scalar, start: 0, doc: "the next step at which to renew it: 0, 4, 20, 84 and so on"}
direction:
  two-loop: |
    c = C
    if k == due:
      c = 1 ./ (curvature if k == 0 else curvature + retain ./ C)
    on x != 0 or pg != 0:
      q = v
      h0 = 0
      for i = newest..oldest:
        w[i] = 1/(Y[i]'*S[i]) if Y[i]'*S[i] > 0 else 0
        h0 = (Y[i]'*S[i])/(Y[i]'*(c .* Y[i])) if h0 == 0 and w[i] > 0 else h0
        a[i] = w[i]*(S[i]'*q)
        q = q - a[i]*Y[i]
      q = (h0 if h0 > 0 else 1)*(c .* q)
      for i = oldest..newest:
        b = w[i]*(Y[i]'*q)
        q = q + (a[i] - b)*S[i]
step: alpha0 if k == 0 else 1
update: |
  if k == due:
    C = c
    due = 4*(due + 1)
  if y'*s > skip*norm(s)*norm(y):
    remember S = s, Y = y
