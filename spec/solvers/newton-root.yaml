name: newton-root
doc: Newton's method for a root of a scalar function h.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, algorithm 11.1
driver: line-search
solves: equation
direction: |
  d = -h ./ dh
search: none
properties:
  tangent: h + dh .* s == 0
