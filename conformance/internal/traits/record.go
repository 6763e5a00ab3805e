package traits

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/rt/linalg"
	"github.com/optbench/optbench/spec/formula"
)

// call is one of the driver's calls of a method, with the Work as that left it, and the draws as it found them.
type call struct {
	block string
	linesearch.Work
	// memory is what the method kept just before, if the call begins a step.
	memory *interp.Memory
}

// recording is a method that notes its calls in one solve.
type recording struct {
	*interp.Method
	problem objectives.Case
	calls   []call
	// steps counts those that were taken. The state is carried into another frame after carried of them.
	steps, carried int
	// evaluated holds, for each expression, the last step that evaluated it.
	evaluated map[*formula.Expr]int
	// noise holds each call's rounding error, as a share of its step.
	noise []float64
}

// record takes a few steps on a problem, and stops while they still stand far clear of rounding.
func (l *lab) record(c objectives.Case) *recording {
	const mostSteps, leastGradient = 14, 1e-3
	c = l.suited(c)
	r := &recording{problem: c, evaluated: map[*formula.Expr]int{}}
	r.Method = l.metered(interp.NewMachine(l.spec, l.values), func(e *formula.Expr) { r.evaluated[e] = r.steps }).Method()
	first := c.Residual(c.First())
	l.descend(r, c, mostSteps, func(it *solvers.Iterate) bool { return c.Residual(it.X) > leastGradient*first })
	// A method's first step or two stand in for the state that it lacks.
	r.carried = min(2, r.steps/2)
	return r
}

func (r *recording) note(block string, w *linesearch.Work, run func(*linesearch.Work)) {
	c := call{block: block}
	if block == "direction" && r.calls[len(r.calls)-1].block != "reject" {
		c.memory = new(r.Memory())
	}
	draws := *w.Draws
	run(w)
	c.Work = *w
	draws.Logging, c.Draws = false, &draws
	for _, v := range []*[]float64{&c.X, &c.G, &c.XNew, &c.GNew, &c.D} {
		*v = slices.Clone(*v)
	}
	r.calls = append(r.calls, c)
}

func (r *recording) Start(w *linesearch.Work)     { r.note("start", w, r.Method.Start) }
func (r *recording) Direction(w *linesearch.Work) { r.note("direction", w, r.Method.Direction) }
func (r *recording) Trial(w *linesearch.Work)     { r.note("trial", w, r.Method.Trial) }
func (r *recording) Accept(w *linesearch.Work)    { r.note("accept", w, r.Method.Accept) }
func (r *recording) Reject(w *linesearch.Work)    { r.note("reject", w, r.Method.Reject) }

func (r *recording) Update(w *linesearch.Work) {
	r.note("update", w, r.Method.Update)
	r.steps++
}

// oracle answers for a problem at x, as it is in a frame.
type oracle struct {
	// The interpreter forms every product itself, so only the one that subproblems need is here.
	linesearch.Oracle
	problem objectives.Case
	frame   frame
	x       []float64
}

func (o oracle) Hessian() linalg.Square {
	_, _, h := o.problem.Eval(o.x)
	_, second := derivatives(o.problem.Equation)
	return linalg.Over(len(o.x), o.frame.matrix(h, second))
}

func (o oracle) HessianTimes(v, product []float64) { o.Hessian().Multiply(v, product) }

func (o oracle) Curvature() (diagonal []float64) {
	cells := o.Hessian().Cells
	for i := range o.x {
		diagonal = append(diagonal, math.Abs(cells[i*len(o.x)+i]))
	}
	return diagonal
}

func (o oracle) Residuals() []float64 {
	if o.problem.Equation {
		_, h, _ := o.problem.Eval(o.x)
		return o.frame.vector(h, unit{0, 0.5})
	}
	r, _ := o.problem.Linearise(o.x)
	floats.Scale(math.Sqrt(o.frame.factor), r)
	return r
}

func (o oracle) Jacobian() [][]float64 {
	columns, cells := make([][]float64, len(o.x)), o.Hessian().Cells
	if !o.problem.Equation {
		_, cells = o.problem.Linearise(o.x)
		cells = o.frame.rows(cells, unit{-1, 0.5})
	}
	for k, cell := range cells {
		columns[k%len(columns)] = append(columns[k%len(columns)], cell)
	}
	return columns
}

func (o oracle) Probe(at, g []float64) float64 {
	x := o.frame.back(at)
	o.problem.Clip(x)
	f, gradient, _ := o.problem.Eval(x)
	first, _ := derivatives(o.problem.Equation)
	copy(g, o.frame.vector(gradient, first))
	return o.frame.value(f)
}

func (f frame) value(v float64) float64 { return f.factor*v + f.offset }

// work returns what the driver would hold in a frame.
func (f frame) work(w linesearch.Work, c objectives.Case) *linesearch.Work {
	first, second := derivatives(c.Equation)
	w.Smoothness, w.Draws = f.scalar(w.Smoothness, second), new(*w.Draws)
	w.Oracle = oracle{problem: c, frame: f, x: w.X}
	w.X, w.XNew, w.G, w.GNew, w.D = f.point(w.X), f.point(w.XNew), f.vector(w.G, first), f.vector(w.GNew, first), make([]float64, len(w.X))
	for _, v := range []*float64{&w.Smooth, &w.F, &w.SmoothOld, &w.SmoothNew, &w.FNew, &w.Optimum} {
		*v = f.value(*v)
	}
	if w.L1 != nil {
		w.L1 = f.sizes(w.L1, first)
	}
	w.Lower, w.Upper = f.bounds(w.Lower, w.Upper)
	w.Term.Term = termOf(w.L1, w.Lower, w.Upper)
	if c.Penalty != nil {
		w.Term.Term = solvers.Term{Penalty: f.penalty(c.Penalty)}
	}
	return &w
}

// termOf returns the term with these weights and bounds. Weights that differ make a penalty.
func termOf(l1, lower, upper []float64) solvers.Term {
	term := solvers.Term{Lower: lower, Upper: upper}
	if l1 == nil {
		return term
	} else if slices.Min(l1) == slices.Max(l1) {
		term.L1 = l1[0]
		return term
	}
	term.Penalty = &solvers.Penalty{
		Value: func(x []float64) float64 { return floats.Norm(floats.MulTo(make([]float64, len(x)), l1, x), 1) },
		Prox: func(v []float64, t float64, out []float64) {
			for i := range v {
				out[i] = math.Copysign(max(math.Abs(v[i])-t*l1[i], 0), v[i])
			}
		},
	}
	return term
}
