name: dfp
doc: The dense Davidon-Fletcher-Powell update.
source: Nocedal and Wright, Numerical Optimization, 2nd edition, equation 6.15
extends: broyden
pin: {phi: 0}
params:
  # DFP corrects a poor H slowly unless its searches are close to exact.
  c2: {default: 0.1}
update: |
  curved = y'*s > skip*norm(s)*norm(y)
  if curved:
    if updates == 0 and h0 == scaled:
      H = (y'*s)/(y'*y)*H
    H = H - (H*y*y'*H)/(y'*H*y) + (s*s')/(y'*s)
    updates = updates + 1
  if reset_after > 0 and updates == reset_after or on_skip == reset and not curved:
    H = I
    updates = 0
traits: [offset-invariant, strictly-f-scale-invariant, origin-invariant, strictly-x-scale-invariant, affine-invariant,
  scale-free-start, descends, rests-at-minimum, secant-equation, quadratic-termination, superlinear-rate]
