name: functions
doc: Calls functions that have no vector form, on scalars and on vectors.
driver: line-search
state:
  B: {shape: symmetric, start: I + g*g'/n}
direction: |
  turn = atan2(f, 1 + k) + logdet(B)/n + floor(k/2)
  d = -tanh(g) + expm1(x/4) .* cos(turn) + atan2(x, g)/sum(cosh(x))
search: backtracking
update: |
  B = B/2 + I + sin(s)*sin(s)'/n
