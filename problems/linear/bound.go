package linear

import "math"

const eps = 0x1p-52

// A witness is a point whose slopes θⱼ = loss′(zⱼ) serve as a dual point. Since
// the loss lies above its tangents, every y has
//
//	F(y) ≥ loss + c·(y − x) + penalty(y),  where c = Aᵀθ,
//
// and the least value of the right side, found coordinate by coordinate, is a
// lower bound on F*. It needs no conjugate of the loss in closed form.
type witness struct {
	scores
	x, c []float64
	loss float64 // the total at z
}

// A bound is what a witness proves: F* ≥ value − gap.
type bound struct {
	value, gap float64
	// floor is the least |F*| against which a gap is measured. Below it, F's own
	// rounding error passes 1e-6 of F, as it does in an exact fit.
	floor float64
}

// prove returns the witness's bound. Where l2 is 0 a bound needs |cᵢ| ≤ l1, and
// so an intercept needs cᵢ = 0. That is taken to hold within slack times the
// rounding error of cᵢ.
func (w *witness) prove(m *Model, norms []float64, slack float64) bound {
	slopes, rows := math.Sqrt(dot(w.slope, w.slope)), float64(len(w.z))
	// The error of the sum, and that which each slope takes from rounding z.
	noise := slack * eps * (float64((4+math.Sqrt(rows))*slopes) + float64(4*math.Sqrt(productSquares(w.z, w.bend))))
	if !finite(noise) {
		noise = 0
	}
	b, size := bound{value: w.loss}, 0.0
	for i, x := range w.x {
		l1, l2 := m.penalties(i)
		c := w.c[i]
		if x == 0 && math.Abs(c) <= l1 {
			continue
		}
		penalty := float64(l1*math.Abs(x)) + float64(l2*x*x)
		gap := 0.0
		switch excess := math.Abs(c) - l1; {
		case excess <= 0:
		case l2 == 0 && excess <= noise*norms[i]:
			c = math.Copysign(l1, c)
		default:
			gap = float64(excess / (4 * l2) * excess) // +Inf without an L2 term
		}
		b.value += penalty
		b.gap += math.Abs(gap + (penalty + float64(c*x)))
		size += float64(norms[i] * math.Abs(x))
	}
	blur := 8 * eps * size // of z
	b.floor = 1e6 * blur * (slopes + float64(1e6*blur*total(w.bend)/rows))
	return b
}

// relativeGap bounds (f − F*)/|F*|, given a lower bound on F* and its floor.
func relativeGap(f, lower, floor float64) float64 {
	if !finite(f) || !finite(lower) || !finite(floor) {
		return math.Inf(1)
	}
	excess := max(f-lower, 0) + float64(8*eps*math.Abs(f))
	if excess == 0 {
		return 0
	}
	// F* lies between lower and f, so |F*| is at least their distance from 0.
	return excess / max(min(lower, f), -f, floor, 0)
}
