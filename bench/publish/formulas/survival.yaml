doc: The likelihood of Weibull lifetimes t, whose scale depends on y through a probit curve.
unknowns: [shape, level, effect, slope]
define: |
  u(j) = t[j]/exp(level + effect*erf(slope*y[j]))
objective: sum(j = 1..rows, u(j)^shape - shape*log(u(j)) - log(shape))
start: [1.5, 0.5, 0.3, 0.7]
