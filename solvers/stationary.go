package solvers

import "math"

// stationarity is the line-search driver's convergence test.
type stationarity struct {
	objective *objective
	name      string
	measure   float64
	startF    float64
}

// reset prepares for a solve whose start has just been evaluated.
func (t *stationarity) reset(o *objective) {
	*t = stationarity{objective: o, name: "scaled gradient", measure: math.Inf(1), startF: o.work.F}
	if o.problem.Certify != nil {
		t.name = "relative duality gap"
	}
}

// passes reports whether at has converged. last says that no further step can be taken.
func (t *stationarity) passes(at *Iterate, tol float64, last bool) bool {
	if tol == 0 {
		return false
	}
	if certify := t.objective.problem.Certify; certify != nil {
		t.measure = certify(at, tol, last)
	} else {
		t.measure = t.objective.work.Residual / max(min(math.Abs(at.F), t.startF-at.F), 1e-3)
	}
	return t.measure <= tol
}
