# What the line-search driver adds to every spec. linesearch.Work describes the
# names that start with _. A key that ends in -l1 serves specs that read l1, and
# one that ends in -bounds those that read lower or upper.
params:
  c1: {default: 1e-4, min: 0, below: 1, doc: share of the predicted decrease that a step must achieve}
  c2: {default: 0.9, above: 0, below: 1, doc: share of the slope that may remain after a step}
  beta: {default: 0.5, above: 0, below: 1, doc: factor that shortens a rejected step}
  max_trials: {default: 0, integer: true, min: 0, doc: the most trials in one search; 0 leaves each search its own limit}
  working_set: {choices: [no, yes], doc: whether to leave out the columns of a wide linear model that the L1 term holds at 0}
  precondition: {choices: [no, yes], doc: whether to solve a smooth linear model in coordinates that make its Hessian nearly I}
define: |
  _scaled(size, x) = max(size .* max(abs(x), 1))
  # F's partial derivatives, taken on the side of 0 that side is on.
  _sided(g, side) = g + l1 if side > 0 else g - l1
  _pseudo_size(x, g) = abs(_sided(g, x)) if x != 0 else max(abs(g) - l1, 0)
  # v, less the parts that would lead from x out of the bounds.
  _inwards(v, x) = 0 if v < 0 and x <= lower or v > 0 and x >= upper else v

equations: h = g
equation: |
  h = g
  dh = diag(hessian)
differences: |
  s = x_new - x
  y = g_new - g
step: alpha = 1
trial: x_new = x + alpha*d
clip: x_new = min(upper, max(lower, x_new))
accept: _accepted = F_new <= F + _c1*alpha*(g'*d)
accept-set: _accepted = F_new <= F + _c1*alpha*(g'*d) if _search != _own else _accepted
accept-unused: _accepted = F_new <= F
moved: _moved = any(x_new != x)
penalty-l1: _penalty_new = l1'*abs(x_new)

residual: _residual = _scaled(abs(g), x)
residual-l1: _residual = _scaled(_pseudo_size(x, g), x)
residual-bounds: _residual = _scaled(abs(_inwards(-g, x)), x)
residual-l1-bounds: _residual = _scaled(_pseudo_size(x, g) if _inwards(-_sided(g, x if x != 0 else -g), x) != 0 else 0, x)

slope: _slope = g'*d
slope-l1: _slope = _sided(g, x if x != 0 else d)'*d
slope-bounds: _slope = g'*_inwards(d, x)
slope-l1-bounds: _slope = _sided(g, x if x != 0 else d)'*_inwards(d, x)
new-slope: _slope_new = g_new'*d
new-slope-bounds: _slope_new = g_new'*_inwards(d, x_new)
# With no d, the new slope serves only to reveal a gradient that is not finite.
slope-undirected: _slope = -1
new-slope-undirected: _slope_new = g_new'*x_new
