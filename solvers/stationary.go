package solvers

import (
	"math"

	"github.com/optbench/optbench/solvers/fmath"
)

// stationarity is the line-search driver's convergence test. Without a
// certificate it asks how far x is from the minimum of f's quadratic model,
// since a small gradient alone proves nothing in a flat valley. The answer is
// dear, so it is sought only when the last step suggests that it will be good.
// docs/problems.md gives the reasons for each rule.
type stationarity struct {
	objective *objective
	name      string
	measure   float64

	model localModel
	// startF is F at the start, and f and residual are those of the previous iterate.
	startF, f, residual float64
	// After a failure, the test waits for the residual to fall to retryResidual, or for iteration retryK.
	retryResidual float64
	retryK        int
}

const (
	// settled is the share of x below which a correction is taken for rounding.
	settled = 1e-12
	// vanished is the share of its fall below which F is taken for the square of a rounding error.
	vanished = 1e-30
)

// reset prepares for a solve whose start has just been evaluated.
func (t *stationarity) reset(o *objective, tol float64) {
	*t = stationarity{objective: o, name: "estimated relative error", measure: math.Inf(1), model: t.model, startF: o.work.F}
	if o.problem.Certify != nil {
		t.name = "relative duality gap"
	} else if tol > 0 {
		t.model.reset(o)
	}
}

// passes reports whether at has converged. last says that no further step can be taken.
func (t *stationarity) passes(at *Iterate, tol float64, last bool) bool {
	w := t.objective.work
	switch certify := t.objective.problem.Certify; {
	case tol == 0:
		return false
	case certify != nil:
		t.measure = certify(at, tol, last)
		return t.measure <= tol
	case last || t.promising(at.K, tol):
		before := t.objective.evaluations
		t.measure = t.examine(at.K, tol, last)
		spent, fall := t.objective.evaluations-before, 0.5
		if spent > 0 {
			fall = 0.1
		}
		t.retryResidual, t.retryK = t.objective.residual()*min(max(tol/t.measure, 1e-3), fall), at.K+at.K/8+spent+1
	}
	t.f, t.residual = w.F, t.objective.residual()
	return t.measure <= tol
}

// scale is what a change in F is compared with.
func (t *stationarity) scale() float64 {
	f := t.objective.work.F
	return max(math.Abs(f), t.startF-f)
}

func (t *stationarity) promising(k int, tol float64) bool {
	w, residual := t.objective.work, t.objective.residual()
	switch {
	case residual == 0 || t.objective.problem.Equation:
		return true
	case k == 0:
		// Near a minimum of 0 it is F that is small beside the gradient.
		return residual <= math.Sqrt(tol)*math.Abs(w.F) || w.F != 0 && math.Abs(w.F) <= settled*residual
	case k < t.retryK && residual > t.retryResidual:
		return false
	}
	shrinkage := min(residual/t.residual, 1)
	return math.Abs(t.f-w.F)*shrinkage*shrinkage <= tol*tol*t.scale()
}

// examine returns the measure that Tol bounds.
func (t *stationarity) examine(k int, tol float64, last bool) float64 {
	w := t.objective.work
	relaxed := last || math.Abs(w.F) <= vanished*(t.startF-w.F)
	gain := t.model.correction(k, func(gain float64) bool { return t.judge(gain, tol, relaxed) > tol })
	return t.judge(gain, tol, relaxed)
}

// judge measures the model's step, and the gain that it promises.
func (t *stationarity) judge(gain, tol float64, relaxed bool) float64 {
	w, floor := t.objective.work, tol
	if relaxed {
		floor = 1
	}
	if !fmath.Finite(gain) {
		return math.Inf(1)
	}
	var each, longest, largest float64
	for i, d := range t.model.step {
		size := math.Abs(w.X[i])
		each, longest, largest = max(each, math.Abs(d)/max(size, floor)), max(longest, math.Abs(d)), max(largest, size)
	}
	if !fmath.Finite(each) {
		return math.Inf(1)
	}
	if gain == 0 && each == 0 || longest <= settled*largest {
		return each
	}
	value := math.Sqrt(share(gain, t.scale()))
	if !relaxed {
		// While no digit of F is settled, as near a minimum of 0, x must be closer.
		root := math.Sqrt(longest / max(largest, 1))
		return max(each, value, min(share(gain, math.Abs(w.F)), root*math.Sqrt(root)))
	}
	// A search that sees only F stops where F's rounding hides the gain.
	return min(max(each, min(value, longest/largest)), max(each*each, math.Sqrt(share(gain, math.Abs(w.F)))))
}

// share returns part/whole, taking 0/0 for 0.
func share(part, whole float64) float64 {
	if part == 0 {
		return 0
	}
	return part / whole
}
