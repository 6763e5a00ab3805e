source: Hoshino, A formulation of variable metric methods, 1972
driver: line-search
state:
  H: {shape: symmetric, start: I}
direction: d = -H*g
search: strong-wolfe
update: |
  u = H*y
  theta = (y'*s + 2*(y'*u))/((y'*s)*(y'*s + y'*u))
  H = H + theta*s*s' - (s*u' + u*s' + u*u')/(y'*s + y'*u)
