package interp

import (
	"github.com/optbench/optbench/solvers"
)

// RowsMethod interprets a rows spec for solvers.NewRows.
type RowsMethod struct{ *Machine }

// Allocate implements solvers.RowsMethod.
func (m RowsMethod) Allocate(n int) { m.N = n }

// Start implements solvers.RowsMethod.
func (m RowsMethod) Start(w *solvers.RowsWork) {
	m.Forget()
	m.Vars["x"], m.Vars["lambda"] = Vector(w.X), Vector(w.Lambda)
	m.Vars["f"], m.Vars["rows"], m.Vars["smoothness"] = Scalar(w.Smooth), Scalar(w.Rows), Scalar(w.Smoothness)
	m.Run("start")
}

// Score implements solvers.RowsMethod.
func (m RowsMethod) Score(w *solvers.RowsWork) {
	m.runAt("score", w)
	w.Score = m.Vars["_score"].Float()
}

// Gather implements solvers.RowsMethod.
func (m RowsMethod) Gather(w *solvers.RowsWork) {
	m.Vars["_sum"] = Vector(w.Sum)
	m.runAt("gather", w)
	copy(w.Sum, m.Vars["_sum"].Data)
}

// Update implements solvers.RowsMethod.
func (m RowsMethod) Update(w *solvers.RowsWork) {
	m.Vars["k"], m.Vars["epoch"] = Scalar(w.K), Scalar(w.Epoch)
	m.keepState()
	m.runAt("update", w)
	w.Caps += m.takeCaps()
	copy(w.XNew, m.Vars["x_new"].Data)
}

func (m RowsMethod) runAt(block string, w *solvers.RowsWork) {
	m.Vars["x"], m.Vars["_row"], m.Vars["_weight"] = Vector(w.X), Vector(w.Row), Scalar(w.Weight)
	m.Run(block)
}
