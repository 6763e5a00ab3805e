name: sundry
doc: No distribution, but every operation that the other specs leave out.
driver: em
params:
  mode: {choices: [near, far]}
  norm2: {default: 0.5}
component:
  mu: {shape: vector}
  scale: {shape: scalar}
  A: {shape: symmetric}
  D: {shape: symmetric, diagonal: true}
  fixed: {shape: scalar}
start: |
  mu = centre
  scale = 1 + max(spread) - min(spread)
  A = I + centre*average'*average*centre'/100
  D = A
  fixed = 2
density: |
  r = seen .* (a - mu)
  B = (A*A + D)' if mode == near else A - (-D)/2
  t = r'*B*r + norm(A*r + sigmoid(mu)) + r'*(mu*r')*r/100 + sum(seen*scale)/100
  mapKernel = max(abs(r)) - min(r) + (1 if any(r > 1) and not all(r > 0) else 0)
  w = tanh(r)
  if t > 3:
    old = t
    t = t + atan2(mapKernel, 2)
    mapKernel = old/9
    w = 0
  logp = -(t + w'*cos(mu) + mapKernel + mu'*solve(A, mu) + norm2*sum(diag(B)))/(10*scale)
maximise: |
  mu = mean(a if seen == 1 else A*mu/10) + mean(seen)/10 + mean(seen*t)/100
  scale = 1 + mean(t)/100 + mean(sum(seen))/count + mean(a'*(a - mean(a)))^2/100
  A = I + mean(a*(r + 1)' + diag(r .* r) + diag(seen)*A)/100
  if scale > 1:
    D = mean(r*r' + A)
  else:
    D = I
  fixed = fixed
  u = 1
  v = abs(mu) + 2
  t2 = scale + 1
  more = u > 0
  while more:
    swap = u
    u = t2
    t2 = swap
    w2 = 1
    while w2 < 3*u: w2 = 2*w2
    if u > 1: v = v/w2
    more = max(v) > 0.1
  mu = mu + v*u/100
