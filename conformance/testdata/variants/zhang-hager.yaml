source: Zhang and Hager, A nonmonotone line search technique and its application to unconstrained optimization, 2004
driver: line-search
params:
  eta: {default: 0.85, min: 0, max: 1}
state:
  C: {shape: scalar, start: f}
  Q: {shape: scalar, start: 1}
  length: {shape: scalar, start: 1/norm(g)}
direction: d = -length*g
search: backtracking
accept: f_new <= C + c1*alpha*(g'*d)
update: |
  C = (eta*Q*C + f_new)/(eta*Q + 1)
  Q = eta*Q + 1
  length = (y'*s)/(y'*y) if y'*s > 0 else norm(s)/norm(g_new)
