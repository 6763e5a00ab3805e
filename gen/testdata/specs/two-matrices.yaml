name: two-matrices
doc: Solves with one stored matrix, and multiplies by another.
driver: line-search
state:
  B: {shape: symmetric, start: 2*I}
  H: {shape: symmetric, start: diag(1 + x .* x)}
direction: |
  d = -solve(B + g*g', H*g) if posdef(B - 1.5*I) else -solve(B - 7*I, g)
search: backtracking
update: |
  B = 0.9*B + s*y'/n
  H = H/2 + (B*s)*(B*s)'/n
  H = H + (H*g)*(H*g)'/(n + g'*H*H*g)
