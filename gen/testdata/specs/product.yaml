name: product
doc: BFGS in product form.
extends: bfgs
update: |
  curved = y'*s > 0
  if curved:
    rho = 1/(y'*s)
    H = (I - rho*s*y')*H*(I - rho*y*s') + rho*s*s'
