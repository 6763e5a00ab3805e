package linear

import (
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/certificate"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/screening"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers"
)

// Prepared is a model whose data has been checked, measured and, where that helps, standardised.
type Prepared struct {
	// Problem is that of Model.Problem.
	Problem *solvers.Problem
	// Collinear lists the groups of columns of which the data fixes only a combination. The intercept
	// counts as the last column. They are sought in up to 512 columns, if there is no penalty.
	Collinear [][]int

	// own is in the model's coordinates, and inner in those that a solver works in.
	own   *objective.Objective
	inner *standardise.Form
	sets  *screening.Plan
}

// Prepare is Problem, with what else the preparation can tell.
func (m Model) Prepare() (*Prepared, error) {
	own, err := objective.New(objective.Model(m))
	if err != nil {
		return nil, err
	}
	return prepare(own)
}

func prepare(own *objective.Objective) (*Prepared, error) {
	inner, err := standardise.Choose(own, certificate.Pilot)
	if err != nil {
		return nil, err
	}
	p := &Prepared{own: own, inner: inner, sets: screening.New(inner, &own.Model)}
	p.Problem = p.problem()
	if own.L2 == 0 {
		p.Collinear = inner.Collinear
	}
	return p, nil
}

func (p *Prepared) problem() *solvers.Problem {
	problem := focused(p.inner, &p.own.Model, p.sets)
	if p.inner.Change != nil {
		standardised := &solvers.Standardised{Problem: problem, Convert: p.inner.Change.Convert, Restore: p.inner.Restore}
		problem = p.own.Problem()
		problem.Standardised, problem.NoMinimum = standardised, standardised.Problem.NoMinimum
		if standardised.Problem.Certify != nil {
			problem.Certify = certifyStandardised(standardised, p.inner)
		}
	}
	problem.Assumed = new(problem.Term().Clone())
	return problem
}

// certifyStandardised judges an iterate in the model's coordinates by the
// certificate in o's, where rounding hides less.
func certifyStandardised(s *solvers.Standardised, o *standardise.Form) func(*solvers.Iterate, float64, bool) float64 {
	inner := &solvers.Iterate{X: make([]float64, o.Unknowns()), G: make([]float64, o.Unknowns())}
	return func(at *solvers.Iterate, tol float64, last bool) float64 {
		s.Convert(inner.X, at.X)
		inner.K, inner.Evaluations, inner.F = at.K, at.Evaluations, o.Eval(inner.X, inner.G)+o.Lasso(inner.X)
		return s.Problem.Certify(inner, tol, last)
	}
}

// Centre settles what a loss leaves open if only the differences between the classes' scores matter. It shifts
// the intercepts to sum to 0, and each column's coefficients too if there is no penalty. F stays as it is.
func (p *Prepared) Centre(x []float64) {
	o := p.own
	if !p.relative() || o.Box().Bounded() || len(x) != o.Unknowns() {
		return
	}
	// Huge coefficients that cancel cannot be rounded again.
	const harmless = 1e-7
	if !(o.ScoreRounding(x) < harmless) {
		return
	}
	if o.Penalises() {
		x = x[o.Penalised():]
	}
	centreColumns(x, o.Classes)
}

func (p *Prepared) relative() bool {
	return p.own.Classes > 0 && p.own.Loss.Coupled.Relative(p.own.Classes)
}

func centreColumns(x []float64, classes int) {
	for column := range slices.Chunk(x, classes) {
		mean := vector.Total(column) / float64(classes)
		for k := range column {
			column[k] -= mean
		}
	}
}
