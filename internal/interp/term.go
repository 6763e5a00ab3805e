package interp

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// ofTerm evaluates the functions of the term that is not smooth, and leaves any other to the driver.
func (m *Machine) ofTerm(e *formula.Expr, args []Value) Value {
	if len(args) == 0 || args[0].single() {
		return m.supply(e, args)
	}
	in, out := args[0], Vector(args[0].Data)
	switch e.Name {
	case "penalty":
		value := Scalar(m.Term.Value(in.Data))
		return m.Round(value, value)
	case "lmo":
		m.Term.LMO(in.Data, out.Data)
		return out
	case "project":
		m.Term.Project(in.Data, out.Data)
	case "prox":
		m.Term.Prox(in.Data, args[1].Float(), out.Data)
	default:
		return m.supply(e, args)
	}
	// What is left alone, or set to 0 or to a bound, is exact. A penalty may spread the error of its greatest element.
	greatest := 0.0
	if m.Term.Penalty != nil && m.Term.Penalty.ProxOfOne == nil {
		greatest = m.extreme(formula.Greater, 0, in.apply(math.Abs)).Float()
	}
	return m.Round(out, tabulate(out, func(i int) float64 {
		lower, upper := m.Term.Range(i)
		return fmath.If(slices.Contains([]float64{in.Data[i], 0, lower, upper}, out.Data[i]), 0, max(math.Abs(in.Data[i]), math.Abs(out.Data[i]), greatest))
	}))
}

// draw makes the draws of a statement.
func (m *Machine) draw(s *formula.Stmt) {
	for _, e := range s.Draws() {
		like, next := Scalar(0), m.Draws.Uniform
		if e.Shape == formula.Vector {
			like = m.fill(like)
		}
		if e.Name == "normal" {
			next = m.Draws.Normal
		}
		m.drawn[e.Value] = tabulate(like, func(int) float64 { return next() })
	}
}

// PenaltyKind returns a penalty spec as the interpreter runs it.
func PenaltyKind(s *spec.Penalty) *solvers.PenaltyKind {
	return &solvers.PenaltyKind{
		Name: s.Name, Doc: s.Doc, Hash: s.Hash, PenaltyTraits: s.Traits, Params: s.Params,
		Build: func(values solvers.Values) solvers.PenaltyMethod { return penaltyMethod{NewMachine(s.Solver, values)} },
	}
}

type penaltyMethod struct{ *Machine }

func (m penaltyMethod) Penalty(w *solvers.PenaltyWork) {
	w.Value = m.after("penalty", w)["_value"].Float()
}
func (m penaltyMethod) Conjugate(w *solvers.PenaltyWork) {
	w.Value = m.after("conjugate", w)["_value"].Float()
}
func (m penaltyMethod) Prox(w *solvers.PenaltyWork) { copy(w.Out, m.after("prox", w)["_out"].Data) }
func (m penaltyMethod) Lmo(w *solvers.PenaltyWork)  { copy(w.Out, m.after("lmo", w)["_out"].Data) }

// after runs a block, and returns the values that it leaves.
func (m penaltyMethod) after(block string, w *solvers.PenaltyWork) map[string]Value {
	m.Vars[spec.PenaltyArgument(block)] = Vector(w.In)
	if block == "prox" {
		m.Vars["t"] = Scalar(w.T)
	}
	m.Run(block)
	w.Caps += m.takeCaps()
	return m.Vars
}
