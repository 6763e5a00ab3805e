name: em-squarem
doc: EM for a mixture of Gaussians, hastened by extrapolating from two steps. The likelihood still never falls.
source: Varadhan and Roland, Scandinavian Journal of Statistics 35(2), 2008, table 1 with the step length S3 and the safeguard of section 6
extends: em
params:
  margin: {default: 0.01, above: 0, doc: the safeguard gives up this near to the two plain steps}
update: |
  first = em(x)
  second = em(first)
  r = first - x
  v = second - first - r
  # At alpha = -1 the extrapolation is second.
  alpha = min(-norm(r)/norm(v), -1)
  z = x - 2*alpha*r + alpha^2*v
  while value(z) > f and -alpha > 1 + margin:
    alpha = (alpha - 1)/2
    z = x - 2*alpha*r + alpha^2*v
  # The last step may lose what z gained by going under the floor.
  third = em(z)
  x_new = third if value(third) <= f else second
