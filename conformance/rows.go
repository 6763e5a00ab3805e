package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/rowsbed"
	"github.com/optbench/optbench/conformance/kernels"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/interp"
)

func init() {
	drivers[solvers.RowsDriver] = driver{
		interpret: interpretRows,
		check: func(ctx context.Context, c *checking) error {
			r := rowsCheck{c, ctx}
			r.twins()
			r.steps()
			r.problems()
			return nil
		},
		follow: func(s *spec.Solver, values solvers.Values, report *Report) follower {
			return newRowsFollower(s, values, report).follow
		},
	}
}

func interpretRows(s *spec.Solver, values solvers.Values) (solvers.Solver, error) {
	return solvers.NewRows(interp.RowsMethod{Machine: interp.NewMachine(s, values)}, nil, s.Traits, values)
}

// rowsCheck is the check of a rows solver.
type rowsCheck struct {
	*checking
	ctx context.Context
}

// settings returns the subject's own, and then others if it can take them.
func (r rowsCheck) settings() []setting {
	own := []setting{{values: r.values}}
	if r.Quick || r.Formulas == nil {
		return own
	}
	return append(own, variations(r.Spec, r.values, r.Formulas, r.Seed)...)
}

// wide is so sparse that a solver will put off work on most of its coordinates.
func (r rowsCheck) wide() rowsbed.Case {
	return rowsbed.Squares(r.Seed, 16, 60, 1).Offset().Stored(true)
}

// twins compares whole solves: sparse with dense, and compiled with interpreted.
func (r rowsCheck) twins() {
	if r.Build == nil {
		return
	}
	mixed := rowsbed.Squares(r.Seed, 21, 11, 6).Classes().Stored(true)
	for _, s := range r.settings() {
		for _, course := range []rowsbed.Case{r.wide(), mixed, mixed.Ones().Offset()} {
			solver, err := r.solver(s.values)
			if err != nil || !r.wants(Kernels) {
				return
			}
			run := func(solver solvers.Solver, c rowsbed.Case) rowsRun {
				return runRows(r.ctx, solver, c, rowsSettings(2), nil)
			}
			dense := run(solver, course.Stored(false))
			r.agree("sparse rows equal dense ones", course.String()+s.suffix(), run(solver, course), dense)
			if values, err := r.own(s.values); err == nil && r.Formulas != nil {
				literal, _ := interpretRows(r.Formulas, values) // the compiled solver took these values
				r.agree("compiled steps equal the interpreter's", course.String()+s.suffix(), dense, run(literal, course.Stored(false)))
			}
		}
	}
}

func (r rowsCheck) agree(name, problem string, got, want rowsRun) {
	const rounding = 1e-9
	result := r.report.result(Kernels, name)
	switch {
	case got.err != nil || want.err != nil || want.Status != solvers.IterationLimit:
		result.Undecided++ // the other layers say why
	case floats.Distance(got.X, want.X, 2) <= rounding*floats.Norm(want.X, 2):
		result.Passed++
	default:
		result.fail(Failure{Problem: problem, Message: "the points differ after two epochs", Got: fmt.Sprint(got.X), Want: fmt.Sprint(want.X)})
	}
}

// steps follows the solver on each course, and on the first few under other settings.
func (r rowsCheck) steps() {
	// 17 rows leave a short last batch at every size below that. With one row an
	// epoch is a step, so that the properties judge the solver's own points.
	base, lone := rowsbed.Squares(r.Seed, 17, 5, 4), rowsbed.Squares(r.Seed+1, 1, 3, 3)
	courses := []rowsbed.Case{
		base.Offset(), lone.Classes().Stored(true), r.wide(),
		base.Classes().Ones().Stored(true), base.Stretched(1e6).Stored(true), lone.Offset().Negative(),
	}
	for i, s := range r.settings() {
		for k, course := range courses {
			if k < 2 || i == 0 && !r.Quick || k == 2 && r.Build != nil && !r.Quick {
				r.follow(s, course)
			}
		}
	}
}

func (r rowsCheck) follow(s setting, course rowsbed.Case) {
	solver, err := r.solver(s.values)
	if err != nil || !r.wants(Steps) && !r.wants(Properties) || r.ctx.Err() != nil {
		return
	}
	f := newRowsFollower(r.Spec, s.values, r.report)
	f.problem = course.String() + s.suffix()
	epochs := max(2, 6/len(course.A))
	run := runRows(r.ctx, solver, course, rowsSettings(epochs), func(p *solvers.Problem, s *solvers.Settings) {
		inner := *p
		recorder := trace.NewRecorder(r.Spec, &inner, false)
		*p = *recorder.Problem
		s.Observer = func(it *solvers.Iterate) error { return f.follow(recorder.Record(it)) }
	})
	switch {
	case run.err != nil:
		r.report.result(Problems, trueAccount).fail(Failure{Problem: f.problem, Message: run.err.Error()})
	case run.Iterations < epochs && !f.lost && r.specGoesOn(s, course, epochs):
		message := fmt.Sprintf("the solver ends as %s where the spec goes on", run.Status)
		r.report.result(Steps, iterates).fail(Failure{Problem: f.problem, Iteration: run.Iterations + 1, Message: message})
	}
}

func (r rowsCheck) specGoesOn(s setting, course rowsbed.Case, epochs int) bool {
	literal, err := interpretRows(r.Spec, s.values)
	return err == nil && runRows(r.ctx, literal, course, rowsSettings(epochs), nil).Iterations == epochs
}

func rowsSettings(epochs int) solvers.Settings {
	return solvers.Settings{MaxIter: epochs, Seed: 1, Threads: 1}
}

// rowsRun is a solve, with the points that its observer saw.
type rowsRun struct {
	solvers.Result
	path [][]float64
	// err is the solver's error or panic, or the first way in which its account was untrue.
	err error
}

// runRows solves a case, and recomputes all that the solver says. wrap, which
// may be nil, can change the problem and the settings.
func runRows(ctx context.Context, solver solvers.Solver, c rowsbed.Case, s solvers.Settings, wrap func(*solvers.Problem, *solvers.Settings)) (run rowsRun) {
	defer func() {
		if r := recover(); r != nil {
			run.err = fmt.Errorf("the solver panicked: %v", r)
		}
	}()
	p, start := c.Problem(), slices.Clone(c.Start)
	if wrap != nil {
		wrap(p, &s)
	}
	belongs := func(what string, x []float64, f float64, g []float64) error {
		gradient := make([]float64, len(start))
		if want := c.Eval(x, gradient); !kernels.Same(f, want) && !(math.Abs(f-want) <= 1e-12*math.Abs(want)) {
			return fmt.Errorf("%s has F = %v, but the whole objective is %v at its x", what, f, want)
		} else if finite(gradient...) && !floats.EqualApprox(g, gradient, 1e-9) {
			return fmt.Errorf("%s has a gradient that does not belong to its x", what)
		}
		return nil
	}
	observer := s.Observer
	s.Observer = func(it *solvers.Iterate) error {
		if it.K != len(run.path) || it.K > s.MaxIter {
			return fmt.Errorf("the observer's call %d has K = %d, with a limit of %d epochs", len(run.path), it.K, s.MaxIter)
		}
		run.path = append(run.path, slices.Clone(it.X))
		if err := belongs(fmt.Sprintf("iterate %d", it.K), it.X, it.F, it.G); err != nil || observer == nil {
			return err
		}
		return observer(it)
	}
	run.Result, run.err = solver.Solve(ctx, p, start, s)
	switch run.X = slices.Clone(run.X); {
	case run.err != nil, run.path == nil && run.Status == solvers.NonFinite:
	case !slices.Equal(start, c.Start):
		run.err = errors.New("the solver changed the caller's start")
	case run.Iterations != len(run.path)-1 || !slices.Equal(run.X, run.path[run.Iterations]):
		run.err = fmt.Errorf("the result, after %d epochs, is not the last of the %d points that the observer saw", run.Iterations, len(run.path))
	default:
		run.err = belongs("the result", run.X, run.F, run.G)
	}
	return run
}
