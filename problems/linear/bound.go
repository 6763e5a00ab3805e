package linear

import (
	"math"

	"github.com/optbench/optbench/solvers/fmath"
)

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
	// slopes is ‖θ‖, by which an error in z becomes one in F.
	slopes float64
}

var noBound = bound{gap: math.Inf(1)}

func (b bound) lower() float64 { return b.value - b.gap }

// prove returns the witness's bound. Where l2 is 0 a bound needs |cᵢ| ≤ l1, and
// so an intercept needs cᵢ = 0. That is taken to hold within slack times the
// rounding error of cᵢ.
func (w *witness) prove(o *objective, slack float64) bound {
	b, rows := bound{value: w.loss, slopes: math.Sqrt(dot(w.slope, w.slope))}, float64(len(w.z))
	// The error of the sum, and that which each slope takes from rounding z.
	noise := slack * eps * (float64((4+math.Sqrt(rows))*b.slopes) + float64(4*math.Sqrt(productSquares(w.z, w.bend))))
	if !fmath.Finite(noise) {
		noise = 0
	}
	for _, i := range o.live {
		l1, l2 := o.penalties(i)
		x, c := w.x[i], w.c[i]
		if x == 0 && math.Abs(c) <= l1 {
			continue
		}
		penalty, gap := float64(l1*math.Abs(x))+float64(l2*x*x), 0.0
		switch excess := math.Abs(c) - l1; {
		case excess <= 0:
		case l2 == 0 && excess <= noise*o.norms[i]:
			c = math.Copysign(l1, c)
		default:
			gap = float64(excess / (4 * l2) * excess) // +Inf without an L2 term
		}
		b.value += penalty
		b.gap += math.Abs(gap + (penalty + float64(c*x)))
	}
	blur := o.blur(w.x)
	b.gap += float64(blur * b.slopes)
	// A point far out along a flat direction must not raise the floor without limit.
	b.floor = 1e6 * min(float64(8*blur*(b.slopes+float64(1e4*blur*total(w.bend)/rows))), eps*o.lossAtZero)
	return b
}

// blur estimates the length of the rounding error in A·x.
func (o *objective) blur(x []float64) float64 { return eps * absoluteDot(x, o.norms) }

// relativeGap bounds (f − F*)/|F*| for the value f at a point with the given blur.
func (b bound) relativeGap(f, blur float64) float64 {
	lower := b.lower()
	if !fmath.Finite(f) || !fmath.Finite(lower) || !fmath.Finite(b.floor) {
		return math.Inf(1)
	}
	excess := max(f-lower, 0) + float64(8*eps*math.Abs(f)) + float64(blur*b.slopes)
	if excess == 0 {
		return 0
	}
	// F* lies between lower and f, so |F*| is at least their distance from 0.
	return excess / max(min(lower, f), -f, b.floor, 0)
}
