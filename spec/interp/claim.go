package interp

import (
	"math"
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// Verdict is what is known of a claim once rounding is allowed for. When both
// fields are set, rounding decides.
type Verdict struct {
	MayHold, MayFail bool
	// False is the last comparison found to be false, and Left and Right are its
	// sides at its first false element. They are nil and NaN when there was none.
	False       *formula.Expr
	Left, Right float64
}

// Judge tests a claim. A comparison of vectors must hold in every element.
func (e Ensemble) Judge(claim *formula.Expr) Verdict {
	v := Verdict{Left: math.NaN(), Right: math.NaN()}
	holds, fails := e.judge(claim, &v)
	v.MayHold, v.MayFail = !slices.Contains(holds.Data, 0), slices.Contains(fails.Data, 1)
	return v
}

// judge says, element by element, whether c may hold and whether it may fail.
func (e Ensemble) judge(c *formula.Expr, v *Verdict) (holds, fails Value) {
	switch {
	case c.Op == formula.Not:
		fails, holds = e.judge(c.Args[0], v)
	case c.Op == formula.And, c.Op == formula.Or:
		aHolds, aFails := e.judge(c.Args[0], v)
		bHolds, bFails := e.judge(c.Args[1], v)
		dual := formula.And + formula.Or - c.Op
		holds, fails = relate(c.Op, aHolds, bHolds), relate(dual, aFails, bFails)
	case c.Op == formula.Cases:
		yes, no := e.judge(c.Args[0], v)
		aHolds, aFails := e.judge(c.Args[1], v)
		bHolds, bFails := e.judge(c.Args[2], v)
		either := func(a, b Value) Value {
			return relate(formula.Or, relate(formula.And, yes, a), relate(formula.And, no, b))
		}
		holds, fails = either(aHolds, bHolds), either(aFails, bFails)
	case relations[c.Op] != nil:
		holds, fails = e.compare(c, v)
		if c.Shape == formula.Truth {
			holds, fails = every(holds), some(fails)
		}
	case c.Op == formula.Call && c.Name == "all":
		holds, fails = e.judge(c.Args[0], v)
		holds, fails = every(holds), some(fails)
	case c.Op == formula.Call && c.Name == "any":
		holds, fails = e.judge(c.Args[0], v)
		holds, fails = some(holds), every(fails)
	case c.Op == formula.Call && c.Name == "posdef":
		holds, fails = e.definite(c.Args[0])
	default:
		holds, fails = Truth(false), Truth(false)
		for _, m := range e {
			truth := m.Eval(c)
			holds, fails = relate(formula.Or, holds, truth), relate(formula.Or, fails, not(truth))
		}
	}
	return holds, fails
}

func every(v Value) Value { return Truth(!slices.Contains(v.Data, 0)) }
func some(v Value) Value  { return Truth(slices.Contains(v.Data, 1)) }

func (e Ensemble) compare(c *formula.Expr, v *Verdict) (holds, fails Value) {
	a, aTol := e.Bound(func(m *Machine) Value { return m.Eval(c.Args[0]) })
	b, bTol := e.Bound(func(m *Machine) Value { return m.Eval(c.Args[1]) })
	test := relations[c.Op]
	holds = relate(c.Op, a, b)
	fails = not(holds)
	for i := range slices.Backward(holds.Data) {
		x, y, tol := a.At(i), b.At(i), aTol.At(i)+bTol.At(i)
		if tol > 0 && (math.Abs(x-y) <= tol || math.IsInf(tol, 1)) {
			holds.Data[i], fails.Data[i] = 1, 1
		} else if !test(x, y) {
			v.False, v.Left, v.Right = c, x, y
		}
	}
	return holds, fails
}

// definite shifts each diagonal cell by its row's errors, which by Gershgorin's
// theorem outweighs them.
func (e Ensemble) definite(matrix *formula.Expr) (holds, fails Value) {
	a, tol := e.Bound(func(m *Machine) Value { return symmetric(m.Eval(matrix)) })
	if slices.Contains(tol.Data, math.Inf(1)) {
		return Truth(true), Truth(true)
	}
	shift := diagonal(multiply(tol, e[0].fill(Scalar(1))))
	return Truth(cholesky(zip(a, shift, arithmetic[formula.Add])) != nil),
		Truth(cholesky(zip(a, shift, arithmetic[formula.Sub])) == nil)
}
