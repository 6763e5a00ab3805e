package interp

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Method interprets a line-search spec for linesearch.New.
type Method struct {
	*Machine
	oracle      linesearch.Oracle
	prober      solvers.Prober
	subproblems *linesearch.Subproblems
	// probes are those of this iteration, and asked the names that the oracle has ever supplied.
	probes []probe
	asked  []string
}

type probe struct{ at, f, g Value }

// NewMethod returns the interpreter of s with its parameters set to values.
func NewMethod(s *spec.Solver, values solvers.Values) *Method {
	return NewMachine(s, values).Method()
}

// Method puts the machine behind the line-search driver's interface.
func (m *Machine) Method() *Method {
	method := &Method{Machine: m}
	m.Supply = method.ask
	return method
}

// Start implements linesearch.Method.
func (m *Method) Start(w *linesearch.Work) {
	m.Forget()
	m.Vars["l1"] = m.fill(Scalar(0))
	if w.L1 != nil {
		m.Vars["l1"] = Vector(w.L1)
	}
	if m.spec.Bounds {
		m.Vars["lower"], m.Vars["upper"] = Vector(w.Lower), Vector(w.Upper)
	}
	if m.spec.Smoothness {
		m.Vars["smoothness"] = Scalar(w.Smoothness)
	}
	if m.spec.Optimum {
		m.Vars["optimum"] = Scalar(w.Optimum)
	}
	m.standAt(w)
	m.Run("start")
}

// Direction implements linesearch.Method.
func (m *Method) Direction(w *linesearch.Work) {
	m.standAt(w)
	m.keepState()
	m.Run("direction")
	w.Caps += m.takeCaps()
	copy(w.D, m.Vars["d"].Data)
	w.Alpha, w.Search = m.Vars["alpha"].Float(), m.Vars["_search"].Float()
	if longest, ok := m.Vars["_longest"]; ok {
		w.Longest = longest.Float()
	}
	if slope, ok := m.Vars["_slope"]; ok {
		w.Slope = slope.Float()
	}
}

// Trial implements linesearch.Method.
func (m *Method) Trial(w *linesearch.Work) {
	m.Vars["alpha"] = Scalar(w.Alpha)
	m.Run("trial")
	copy(w.XNew, m.Vars["x_new"].Data)
	w.Moved = m.Vars["_moved"].True()
	if penalty, ok := m.Vars["_penalty_new"]; ok {
		w.PenaltyNew = penalty.Float()
	}
}

// Slope implements linesearch.Method.
func (m *Method) Slope(w *linesearch.Work) {
	m.Arrive(w)
	m.Run("slope")
	if slope, ok := m.Vars["_slope_new"]; ok {
		w.SlopeNew = slope.Float()
	}
}

// Accept implements linesearch.Method.
func (m *Method) Accept(w *linesearch.Work) {
	m.Arrive(w)
	m.Run("accept")
	accepted, ok := m.Vars["_accepted"]
	w.Accepted = ok && accepted.True()
}

// Reject implements linesearch.Method.
func (m *Method) Reject(w *linesearch.Work) {
	m.Arrive(w)
	m.Run("reject")
	w.Alpha, w.Caps = m.Vars["alpha"].Float(), w.Caps+m.takeCaps()
}

// Update implements linesearch.Method.
func (m *Method) Update(w *linesearch.Work) {
	m.Arrive(w)
	m.Run("update")
	w.Caps += m.takeCaps()
}

// Residual implements linesearch.Method.
func (m *Method) Residual(w *linesearch.Work) {
	m.Vars["x"], m.Vars["g"] = Vector(w.X), Vector(w.G)
	m.Run("residual")
	w.Residual = m.Vars["_residual"].Float()
}

// Report implements linesearch.Reporter.
func (m *Method) Report(w *linesearch.Work) {
	m.report(w.X, w.K, w.Reported)
}

func (m *Machine) report(x []float64, k float64, reported []float64) {
	own, steps := m.Vars["x"], m.Vars["k"] // which claims may yet read
	m.Vars["x"], m.Vars["k"] = Vector(x), Scalar(k)
	m.Run("report")
	copy(reported, m.Vars["_reported"].Data)
	m.Vars["x"], m.Vars["k"] = own, steps
}

// Digest implements linesearch.Digester.
func (m *Method) Digest(w *linesearch.Work) {
	m.Run("digest")
	w.Digest = m.Vars["_digest"].Float()
}

// Arrive takes the trial point, its step length and its values from w.
func (m *Method) Arrive(w *linesearch.Work) {
	m.Vars["alpha"], m.Vars["x_new"], m.Vars["g_new"] = Scalar(w.Alpha), Vector(w.XNew), Vector(w.GNew)
	m.Vars["f_new"], m.Vars["F_new"] = Scalar(w.SmoothNew), Scalar(w.FNew)
}

func (m *Method) standAt(w *linesearch.Work) {
	m.oracle, m.prober, m.probes, m.residuals = w.Oracle, w.Oracle, nil, w.Count
	m.Term, m.Draws, m.subproblems = w.Term, w.Draws, w.Subproblems
	m.Vars["k"], m.Vars["x"], m.Vars["g"] = Scalar(w.K), Vector(w.X), Vector(w.G)
	m.Vars["f"], m.Vars["F"] = Scalar(w.Smooth), Scalar(w.F)
	if m.spec.LooksBack {
		m.Vars["f_old"] = Scalar(w.SmoothOld)
	}
	for _, name := range m.asked {
		delete(m.Vars, name)
	}
}

// ask puts each of the formulas' questions to the oracle once an iteration.
func (m *Method) ask(e *formula.Expr, args []Value) Value {
	switch e.Name {
	case "hessian":
		m.Vars[e.Name] = Matrix(m.oracle.Hessian().Cells)
	case "residuals":
		m.Vars[e.Name] = Vector(m.oracle.Residuals())
	case "jacobian":
		m.Vars[e.Name] = fromColumns(m.residuals, m.oracle.Jacobian()...)
	case "curvature":
		m.Vars[e.Name] = Vector(m.oracle.Curvature())
	case "subsolve":
		return m.subsolve(e, args)
	case "value":
		return m.probe(args[0]).f
	case "gradient", "em":
		return m.probe(args[0]).g
	}
	if !slices.Contains(m.asked, e.Name) {
		m.asked = append(m.asked, e.Name)
	}
	return m.Vars[e.Name]
}

func (m *Method) probe(at Value) probe {
	for _, p := range m.probes {
		if slices.Equal(p.at.Data, at.Data) {
			return p
		}
	}
	var g []float64
	if !m.spec.ProbesValuesOnly() {
		g = make([]float64, m.N)
	}
	f := m.prober.Probe(at.Data, g)
	m.probes = append(m.probes, probe{at, Scalar(f), Value{Shape: formula.Vector, Data: g}})
	return m.probes[len(m.probes)-1]
}

// subsolve leaves to the inner solver what the compiled code does. Its rounding errors are taken to be those of a sum in each iteration.
func (m *Method) subsolve(e *formula.Expr, args []Value) Value {
	from, iterations := args[1], args[2].Float()
	z := Vector(from.Data)
	if shift := spec.Shift(e.Args[0]); shift != nil {
		m.subproblems.OnHessian(m.Eval(shift).Float(), from.Data, iterations, z.Data)
	} else {
		m.subproblems.On(linalg.Over(m.N, slices.Clone(args[0].Data)), from.Data, iterations, z.Data)
	}
	move := m.extreme(formula.Greater, 0, zip(z, m.Vars["x"], func(a, b float64) float64 { return math.Abs(a - b) })).Float()
	return m.Round(z, tabulate(z, func(i int) float64 {
		lower, upper := m.Term.Range(i)
		return fmath.If(slices.Contains([]float64{0, lower, upper}, z.Data[i]), 0, iterations*(math.Abs(z.Data[i])+move))
	}))
}
