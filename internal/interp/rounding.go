package interp

import (
	"maps"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Every operation has a textbook bound on its own rounding error: eps times
// its result for a product or a function, and eps times the magnitudes of its
// terms for a sum, whatever their order. Adding those bounds up through a
// recursion ignores all cancellation, and says nothing after a dozen BFGS
// updates. So they are propagated by experiment, as in Vignes's stochastic
// arithmetic: shadow machines commit each error, magnified and with a random
// sign, and their distance from the plain machine shows its effect. A branch
// that rounding could decide shows up in the same way.
const (
	// Unit is a shadow's relative error in one operation, unless SetUnit changes it.
	Unit    = 64 * 0x1p-52
	shadows = 3
	// margin covers the chance that errors cancel in all the shadows at once.
	margin = 8
)

// Ensemble is a plain machine followed by its shadows. Give them all the same
// inputs and statements.
type Ensemble []*Machine

// NewEnsemble returns an ensemble with the spec's parameters set to values.
func NewEnsemble(s *spec.Solver, values solvers.Values) Ensemble {
	e := make(Ensemble, 1+shadows)
	for i := range e {
		e[i] = NewMachine(s, values)
		e[i].noise, e[i].unit = uint64(i)*0x9e3779b97f4a7c15, Unit
	}
	return e
}

// SetUnit has the shadows stand for arithmetic of another precision.
func (e Ensemble) SetUnit(unit float64) {
	for _, m := range e {
		m.unit = unit
	}
}

// Save returns copies of the machines, to which Restore takes them back.
func (e Ensemble) Save() (saved []Machine) {
	for _, m := range e {
		c := *m
		c.Vars, c.old, c.history = maps.Clone(m.Vars), maps.Clone(m.old), slices.Clone(m.history)
		saved = append(saved, c)
	}
	return saved
}

// Restore undoes all that the machines have done since Save.
func (e Ensemble) Restore(saved []Machine) {
	for i, m := range e {
		*m = saved[i]
	}
}

// Bound calls get for each machine's number. It returns the plain machine's value, and the Spread.
func (e Ensemble) Bound(get func(machine int) Value) (want, tol Value) {
	values := make([]Value, len(e))
	for i := range e {
		values[i] = get(i)
	}
	return values[0], Spread(values)
}

// Spread takes a value from each machine of an ensemble. It returns, for each
// element, how far another correct computation may be from the plain machine's.
// That is +Inf when it is unknown.
func Spread(values []Value) (tol Value) {
	want := values[0]
	tol = want.apply(func(float64) float64 { return 0 })
	for _, v := range values[1:] {
		if len(v.Data) != len(want.Data) { // its history is of another length
			return want.apply(func(float64) float64 { return math.Inf(1) })
		}
		for i, w := range want.Data {
			switch gap := math.Abs(v.At(i) - w); {
			case v.At(i) == w, math.IsNaN(w) && math.IsNaN(v.At(i)):
			case math.IsNaN(gap):
				tol.Data[i] = math.Inf(1)
			default:
				tol.Data[i] = max(tol.Data[i], margin*gap)
			}
		}
	}
	return tol
}

// Var is Bound for a name.
func (e Ensemble) Var(name string) (want, tol Value) {
	return e.Bound(func(i int) Value { return e[i].Vars[name] })
}

// Round gives v the error of a computation whose terms have the magnitude of
// size. Only a shadow changes it. Drivers use it on what they compute themselves.
func (m *Machine) Round(v, size Value) Value {
	if m.noise == 0 {
		return v
	}
	return zip(v, size, m.disturb)
}

// disturb draws its error from v itself, so that a repeated computation gives
// a repeated result, as in real arithmetic.
func (m *Machine) disturb(v, size float64) float64 {
	if m.noise == 0 || size == 0 || math.IsInf(v, 0) {
		return v
	}
	h := math.Float64bits(v) + m.noise // the finaliser of SplitMix64
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	share := 0.5 + float64(h>>12&0xfffff)/0x1p21
	if h>>63 == 1 {
		share = -share
	}
	return v + float64(share*m.unit*math.Abs(size))
}

// roundEach gives v, the fresh result of a op b, its rounding errors.
func (m *Machine) roundEach(op formula.Op, v, a, b Value) Value {
	if m.noise == 0 {
		return v
	}
	adding := op == formula.Add || op == formula.Sub
	aStride, bStride := a.stride(), b.stride()
	for i, r := range v.Data {
		x, y := a.Data[i*aStride], b.Data[i*bStride]
		switch {
		case r == 0, adding && (x == 0 || y == 0), whole(r) && whole(x) && whole(y):
			// Zeros and counters are exact in every implementation.
		case adding:
			v.Data[i] = m.disturb(r, math.Abs(x)+math.Abs(y))
		default:
			v.Data[i] = m.disturb(r, r)
		}
	}
	return v
}

// runningSum adds up v, the terms of e. Where a term of an earlier round of a while loop has since become 0, an implementation
// may have kept the total and subtracted that term, as a search over breakpoints does. The term's rounding error then stays behind.
func (m *Machine) runningSum(e *formula.Expr, v Value) Value {
	total := m.sum(v)
	if m.terms == nil {
		return total
	}
	if len(m.terms[e]) != len(v.Data) {
		m.terms[e] = make([]float64, len(v.Data))
	}
	greatest, gone := m.terms[e], 0.0
	for i, term := range v.Data {
		if term == 0 {
			gone += greatest[i]
		} else if !whole(term) { // counts are exact
			greatest[i] = max(greatest[i], math.Abs(term))
		}
	}
	if total.Float() == 0 {
		return total // it can tell that no term is left
	}
	return m.Round(total, Scalar(gone))
}

func whole(a float64) bool { return a == float64(int32(a)) }
