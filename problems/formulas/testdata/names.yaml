name: func
doc: "Names that Go or the generated code has a use for. */ panic(1) //\n//go:generate false"
unknowns: [type, φ, n, w, g, h, math, x]
define: |
  compiled = [1, 2, 3]
  t1 = [4, 5, 6]
  range(len) = len^2
  float64 = type*φ
objective: >
  range(float64 - n) + sin(w*g) + h*math*x
  + sum(go = 1..3, sum(fmath = 1..go, compiled[go]*t1[fmath]*exp(x/go)))
start: [1, 2, 3, 4, 5, 6, 7, 0.5]
