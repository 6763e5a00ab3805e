package certificate

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// A witness is a point whose slopes θⱼ = loss′(zⱼ) serve as a dual point. Since
// the loss lies above its tangents, every y has
//
//	F(y) ≥ loss + c·(y − x) + penalty(y),  where c = Aᵀθ,
//
// and the least value of the right side, found coordinate by coordinate within any bounds, is a
// lower bound on F*. It needs no conjugate of the loss in closed form.
type witness struct {
	objective.Scores
	x, c []float64
	loss float64 // the total at z
	// byGram says that the summary stands in for the scores and their slopes.
	byGram  bool
	summary objective.Summary

	// sloped marks the rows whose slopes have not vanished, and lengths holds the columns' over them.
	sloped, lengths []float64
	measured        bool
}

// A bound is what a witness proves: F* ≥ value − gap.
type bound struct {
	value, gap float64
	// ceiling is the greatest |F*| against which a gap is measured. It is the size
	// of F that the slopes suggest, which no constant in the loss can inflate.
	ceiling float64
	// floor is the least, for a solver that has stalled. Below it, F's own rounding
	// error passes 1e-6 of F. In an exact fit it serves every iterate.
	floor float64
	exact bool
	// slopes is ‖θ‖, by which an error in z becomes one in F.
	slopes float64
	// uncentred says that the intercepts alone keep the gap from being finite.
	uncentred bool
}

var noBound = bound{gap: math.Inf(1)}

func (b bound) lower() float64 { return b.value - b.gap }

// squares returns the sum of those of the first rows' slopes.
func (w *witness) squares(rows int) float64 {
	if w.byGram {
		return w.summary.Slopes
	}
	return vector.Dot(w.Slope[:rows], w.Slope)
}

// noise estimates the rounding error of cᵢ for a column of length 1: that of the
// sum, and that which each slope takes from rounding z.
func (w *witness) noise(o *standardise.Form) float64 {
	rows := float64(len(w.Bend))
	if w.byGram {
		return w.summary.Noise
	}
	noise := vector.Eps * (float64((4+math.Sqrt(rows))*math.Sqrt(vector.Dot(w.Slope, w.Slope))) + float64(4*math.Sqrt(vector.ProductSquares(w.Z, w.Bend))))
	noise += float64(4 * o.SlopeRounding(&w.Scores))
	return fmath.If(fmath.Finite(noise), noise, 0)
}

// length returns that of column i, but with little credit for rows whose slopes
// have vanished. A huge cell in such a row adds nothing to the error of cᵢ.
func (w *witness) length(o *standardise.Form, i int) float64 {
	const vanished, credit = 1e-12, 1e3
	if i >= o.Penalised() || w.byGram {
		return o.Norms[i]
	}
	if !w.measured {
		for j, slope := range w.Slope {
			inScore := float64(w.Z[j] * w.Bend[j])
			w.sloped[j] = float64(slope*slope) + float64(inScore*inScore)
		}
		least := vanished * vector.Total(w.sloped) / float64(len(w.sloped))
		for j, square := range w.sloped {
			w.sloped[j] = fmath.If(square > least, 1, 0)
		}
		o.Transposed(w.lengths, w.sloped, true)
		w.measured = true
	}
	return fmath.If(w.lengths[i] > 0, min(credit*math.Sqrt(w.lengths[i]), o.Norms[i]), o.Norms[i])
}

// within reports whether an error in cᵢ may be only rounding.
func (w *witness) within(o *standardise.Form, i int, miss, noise float64) bool {
	return miss <= noise*o.Norms[i] && miss <= noise*w.length(o, i)
}

// prove returns the witness's bound. Where l2 is 0 a bound needs |cᵢ| ≤ l1, and
// so an intercept needs cᵢ = 0. That is taken to hold within slack times the
// rounding error of cᵢ.
func (w *witness) prove(o *standardise.Form, slack float64) bound {
	b, noise := bound{value: w.loss, slopes: math.Sqrt(w.squares(len(w.Slope)))}, slack*w.noise(o)
	penalties, bounded := idlePenalty(o), o.Lower != nil || o.Upper != nil
	b.value += penalties
	w.measured = false
	for _, i := range o.Live {
		l1, l2 := o.Penalties(i)
		x, c := w.x[i], w.c[i]
		b.uncentred = b.uncentred || i == o.Penalised() && fmath.Finite(b.gap)
		if x == 0 && math.Abs(c) <= l1 {
			continue
		}
		penalty, gap := float64(l1*math.Abs(x))+float64(l2*x*x), 0.0
		excess := math.Abs(c) - l1
		switch {
		case o.Independent && l1 == 0 && l2 > 0 && !bounded && w.within(o, i, math.Abs(c+float64(2*l2*x)), noise):
			// The L2 term is too weak beside this column to bound the rounding of cᵢ, but the column's own curvature does.
			gap, c = float64(l2*x*x), -2*l2*x
		case excess <= 0:
		case w.within(o, i, excess, noise):
			c, excess = math.Copysign(l1, c), 0
		default:
			gap = float64(excess / (4 * l2) * excess) // +Inf without an L2 term
		}
		b.value, penalties = b.value+penalty, penalties+penalty
		gap += penalty + float64(c*x)
		if bounded {
			if boxed, stopped := boxedGap(o, i, x, c, excess); stopped {
				gap = boxed
			}
		}
		b.gap += math.Abs(gap)
	}
	scoreError := o.ScoreRounding(w.x)
	b.uncentred = b.uncentred && !fmath.Finite(b.gap)
	b.gap += float64(scoreError*b.slopes) + fmath.If(w.byGram, w.summary.Rounding, 0)
	w.limit(o, &b, penalties, scoreError)
	return b
}

// limit sets the bound's ceiling and floor. With the dispersion φ = Σθⱼ²/Σloss″ⱼ,
// coefficients that are s standard errors out raise F by s²·φ/2.
func (w *witness) limit(o *standardise.Form, b *bound, penalties, scoreError float64) {
	const (
		// mostRows keeps a tolerance of 1e-6 within a seventh of a standard error.
		mostRows = 1e4
		// mostHidden, of φ, lets F's rounding excuse no more than that either.
		mostHidden = 0.01
	)
	rows := float64(o.Observed)
	squares, bend := w.squares(o.Observed), vector.Total(w.Bend[:o.Observed])/rows
	dispersion := fmath.If(squares == 0, 0, squares/rows/max(bend, 0))
	b.ceiling = float64(fmath.If(o.L1+o.L2 > 0, rows, min(rows, mostRows))*dispersion) + float64(2*penalties)

	// inScores is the error that F takes from z's, and inSum that of adding up F.
	inScores, fall := float64(8*scoreError*b.slopes), math.Abs(o.LossAtZero-w.loss)
	cancels := math.Abs(b.value) < b.ceiling/1000 // then F is no guide to the size of its terms
	inSum := 32 * vector.Eps * fmath.If(cancels, max(math.Abs(b.value), fall), math.Abs(b.value))
	misfit := float64(8e4 * scoreError * scoreError * bend)
	b.exact = rows*dispersion <= 2*misfit
	if b.exact {
		inScores += misfit
	} else {
		inSum = min(inSum, mostHidden*dispersion)
	}
	// A point far out along a flat direction must not raise the floor without limit.
	b.floor = 1e6 * max(min(inScores, vector.Eps*fall), inSum)
}

// size returns what a gap is measured against, when |F*| is at least least.
func (b bound) size(least float64, stalled bool) float64 {
	return max(min(least, b.ceiling), fmath.If(stalled || b.exact, b.floor, 0), 0)
}

// excess bounds f − F*, for the value f at a point whose scores have that rounding error.
func (b bound) excess(f, scoreError float64) float64 {
	return max(f-b.lower(), 0) + float64(8*vector.Eps*math.Abs(f)) + float64(scoreError*b.slopes)
}

// relative turns a bound on f − F* into one on (f − F*)/|F*|.
func (b bound) relative(excess, f float64, stalled bool) float64 {
	lower := b.lower()
	if !fmath.Finite(excess) || !fmath.Finite(lower) || !fmath.Finite(b.floor) {
		return math.Inf(1)
	}
	if excess == 0 {
		return 0
	}
	// F* lies between lower and f, so |F*| is at least their distance from 0.
	return excess / b.size(max(min(lower, f), -f), stalled)
}

// rise bounds F(x) − F(w) by the tangent at x, where the smooth part has the
// gradient g. It is up to twice too high, but reads no value of the loss.
func (w *witness) rise(o *standardise.Form, x, g []float64) (rise float64) {
	for i := range x {
		l1, _ := o.Penalties(i)
		rise += float64(g[i]*(x[i]-w.x[i])) + float64(l1*(math.Abs(x[i])-math.Abs(w.x[i])))
	}
	return max(rise, 0)
}

// boxedGap returns how far c·y + penalty(y) can fall from y = x, if a bound of
// coordinate i is what stops it. excess is |c| − l1.
func boxedGap(o *standardise.Form, i int, x, c, excess float64) (gap float64, stopped bool) {
	l1, l2 := o.Penalties(i)
	lower, upper := o.Box().Range(i)
	least := fmath.If(excess > 0, -math.Copysign(excess/(2*l2), c), 0)
	y := min(max(least, lower), upper)
	return float64((c+float64(l2*(x+y)))*(x-y)) + float64(l1*(math.Abs(x)-math.Abs(y))), y != least
}

// idlePenalty returns the least penalty of the empty columns, which their bounds may keep from 0.
func idlePenalty(o *standardise.Form) (total float64) {
	for i := 0; i < len(o.Norms) && (o.Lower != nil || o.Upper != nil); i++ {
		if lower, upper := o.Box().Range(i); o.Norms[i] == 0 {
			l1, l2 := o.Penalties(i)
			y := min(max(0, lower), upper)
			total += float64(l1*math.Abs(y)) + float64(l2*y*y)
		}
	}
	return total
}
