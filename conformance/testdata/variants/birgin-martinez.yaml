source: Birgin and Martinez, A spectral conjugate gradient method for unconstrained optimization, 2001
driver: line-search
params:
  c2: {default: 0.5}
state:
  theta: {shape: scalar, start: 1}
  p: {shape: vector, start: 0}
  reach: {shape: scalar, start: 1}
direction: |
  q = p - theta*g
  d = q if q'*g <= -0.001*norm(q)*norm(g) else -theta*g
step: reach/norm(d)
search: wolfe
update: |
  theta = (s'*s)/(y'*s)
  p = (theta*y - s)'*g_new/(y'*s)*s
  reach = norm(s)
