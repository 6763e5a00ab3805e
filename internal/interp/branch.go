package interp

import "math"

// CloseCall runs f on each machine, and reports whether rounding could have
// decided a comparison or a sign the other way. A correct implementation may
// then be on a branch that none of the shadows happened to take.
func (e Ensemble) CloseCall(f func(i int, m *Machine)) bool {
	for i, m := range e {
		m.gaps = make([]float64, 0, len(e[0].gaps))
		f(i, m)
	}
	plain, near := e[0].gaps, false
	for _, shadow := range e[1:] {
		near = near || len(shadow.gaps) != len(plain)
		for i := 0; i < len(plain) && !near; i++ {
			near = math.Abs(plain[i]) < margin*math.Abs(shadow.gaps[i]-plain[i])
		}
	}
	for _, m := range e {
		m.gaps = nil
	}
	return near
}

// decide notes that a is compared with b.
func (m *Machine) decide(a, b Value) {
	if m.gaps == nil {
		return
	}
	aStride, bStride := a.stride(), b.stride()
	for i := range widest(a, b).Data {
		m.gaps = append(m.gaps, a.Data[i*aStride]-b.Data[i*bStride])
	}
}

// pastJump returns how far u is past the nearest jump of a function. Midway between two jumps the nearest changes and
// nothing is decided, so well before there, at no round number, the distance loses its sign.
func pastJump(u, jump float64) float64 {
	if math.Abs(u-jump) > 1/math.Pi {
		return math.Abs(u - jump)
	}
	return u - jump
}
