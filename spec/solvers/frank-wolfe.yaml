name: frank-wolfe
doc: The conditional gradient method, which steps towards a vertex of a bounded set and needs no projection.
source: Frank and Wolfe, Naval Research Logistics Quarterly 3, 1956, with the away steps of Lacoste-Julien and Jaggi, NIPS 2015, algorithm 1, and the search of Pedregosa, Negiar, Askari and Jaggi, AISTATS 2020
driver: line-search
assumes: [bounded]
params:
  away: {choices: [no, yes], doc: "whether it may also step away from a vertex, where those lie on the axes, as a simplex's and an L1 ball's do"}
  increase: {default: 2, above: 1, doc: factor on the estimate of the curvature after a trial fails}
  decrease: {default: 0.9, above: 0, max: 1, doc: factor on it after a step}
define: |
  kept(share, height) = share if height < worst else 0
state:
  bend: {shape: scalar, start: smoothness, doc: the estimate of f's curvature}
  # Away steps keep x as a mean of atoms: a vertex on each half of each axis, and one other point.
  top: {shape: vector, start: x, doc: where the vertices on the positive halves are}
  bottom: {shape: vector, start: x, doc: where those on the negative halves are}
  base: {shape: vector, start: x, doc: "the other point: the start, or the end of the last step towards a vertex off the axes"}
  above: {shape: vector, start: 0, doc: the shares of top}
  below: {shape: vector, start: 0, doc: the shares of bottom}
  rest: {shape: scalar, start: 1, doc: the share of base}
direction:
  towards: |
    vertex = lmo(g)
    d = vertex - x
  away: |
    # Of the atoms that have a share, the worst is the highest on f's tangent. Equals leave together.
    worst = -inf
    others = 0
    if away == yes:
      worst = max(max(max(g .* top if above > 0 else -inf), max(g .* bottom if below > 0 else -inf)), g'*base if rest > 0 else -inf)
      if g'*x - worst < g'*d:
        others = sum(kept(above, g .* top) + kept(below, g .* bottom)) + kept(rest, g'*base)
      # The longest step away from it ends at the mean of the others.
      if others > 0:
        d = (kept(above, g .* top) .* top + kept(below, g .* bottom) .* bottom + kept(rest, g'*base)*base)/others - x
step: min(-(g'*d)/(bend*(d'*d)), 1)
accept: f_new <= f + alpha*(g'*d) + alpha^2*bend*(d'*d)/2
reject: bend = increase*bend
update:
  curvature: bend = decrease*bend
  shares: |
    if others > 0:
      above = (1 - alpha)*above + alpha*kept(above, g .* top)/others
      below = (1 - alpha)*below + alpha*kept(below, g .* bottom)/others
      rest = (1 - alpha)*rest + alpha*kept(rest, g'*base)/others
    else:
      if away == yes:
        # Of two vertices on one half of an axis, only the outer has a place there.
        if sum(abs(sign(vertex))) == 1 and all(lmo(-vertex) == vertex):
          top = vertex if vertex > 0 else top
          bottom = vertex if vertex < 0 else bottom
          above = (1 - alpha)*above + (alpha if vertex > 0 else 0)
          below = (1 - alpha)*below + (alpha if vertex < 0 else 0)
          rest = (1 - alpha)*rest
        else:
          base = x_new
          above = 0
          below = 0
          rest = 1
properties:
  descent: g'*d <= 0 and (others > 0 or d == vertex - x)
  feasible: penalty(x_new) == 0 and alpha <= 1
  decrease: f_new <= f + alpha*(g'*d)/2
  # No point of the set is lower on f's tangent than the vertex.
  vertex: g'*vertex <= g'*project(x - g) and penalty(vertex) == 0
  shares: away == no or x_new == above .* top + below .* bottom + rest*base and sum(above + below) + rest == 1
traits: [offset-invariant, strictly-f-scale-invariant, strictly-x-scale-invariant, order-invariant, sign-invariant,
  descends, rests-at-minimum, sublinear-rate]
