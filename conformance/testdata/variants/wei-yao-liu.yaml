source: Wei, Yao and Liu, The convergence properties of some new conjugate gradient methods, 2006
driver: line-search
params:
  c2: {default: 0.1}
state:
  p: {shape: vector, start: 0}
  gain: {shape: scalar, start: 0}
direction: d = p - g
step: 1/norm(d) if k == 0 else gain/(g'*d)
search: strong-wolfe
update: |
  p = g_new'*(g_new - norm(g_new)/norm(g)*g)/(g'*g)*d
  gain = alpha*(g'*d)
