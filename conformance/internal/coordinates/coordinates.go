// Package coordinates holds the checks that are particular to the driver that changes one coordinate at a time.
package coordinates

import (
	"context"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/internal/rows/models"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// Driver holds the checks.
var Driver = audit.Driver{
	Interpret: interp.Solver,
	Check: func(ctx context.Context, c *audit.Check) {
		r := checker{models.Checker{Check: c, Ctx: ctx, Passes: "passes"}}
		r.twins()
		r.steps()
		r.Each(r.optima, r.Stops, r.seeds)
	},
	Follow: func(s *spec.Solver, values solvers.Values, report *evidence.Report, survey *audit.Survey) audit.Follower {
		f := newFollower(s, values, report)
		f.survey = survey
		if survey != nil && survey.Persist {
			f.machines = f.machines[:1]
		}
		return audit.InStages(f, report)
	},
}

// checker is the check of a coordinates solver.
type checker struct{ models.Checker }

// wide has empty columns, and others that touch few of the rows.
func (r checker) wide() models.Case { return models.Squares(r.Seed, 16, 24, 2).Offset().Stored(true) }

// twins compares whole solves: compiled with interpreted, sparse with dense, and a quadratic's short cuts with the general way.
func (r checker) twins() {
	if r.Build == nil {
		return
	}
	mixed := models.Squares(r.Seed, 21, 11, 6)
	cases := r.Suit(r.wide(), r.Penalised(mixed, 0.02), r.Penalised(mixed.Ones().Offset(), 0.02), r.Penalised(mixed.Classes(), 0.01), r.wide().Classes())
	cases = append(cases, r.Terms(mixed.Offset())...)
	for _, s := range r.Settings() {
		solver, err := r.Solver(s.Values)
		for _, model := range cases {
			if err != nil || !r.Wants(evidence.Kernels) {
				break
			}
			run := func(solver solvers.Solver, c models.Case) *audit.Run { return c.Solve(r.Ctx, solver, models.Passes(2)) }
			dense, sparse := model.Stored(false), model.Stored(true)
			want := run(solver, dense)
			r.Agree("sparse columns equal dense ones", sparse.Name+s.Suffix(), run(solver, sparse), want)
			if !model.Logistic {
				for _, c := range []models.Case{
					dense.Quadratic(models.ByRows), sparse.Quadratic(models.ByRows), dense.Quadratic(models.ByWeights),
					sparse.Quadratic(models.ByWeights), dense.Quadratic(models.ByHessian),
				} {
					r.Agree("residuals and a Gram matrix equal the loss's slopes", c.Name+s.Suffix(), run(solver, c), want)
				}
			}
			values, err := r.Own(s.Values)
			if err == nil && r.Formulas != nil {
				literal, _ := interp.Solver(r.Formulas, values) // the compiled solver took these values
				r.Agree("compiled steps equal the interpreter's", dense.Name+s.Suffix(), want, run(literal, dense))
			}
		}
	}
}

// steps follows the solver on each model, and on the first few under other settings.
func (r checker) steps() {
	const passes, varied = 4, 3
	// The columns are far from orthogonal, so that a few passes leave much to do.
	base := models.Squares(r.Seed, 12, 9, 7)
	cases := r.Suit(r.Penalised(base.Offset(), 0.05).Quadratic(models.ByRows), r.Penalised(base.Classes().Stored(true), 0.01))
	cases = append(cases, r.Terms(base.Offset().Quadratic(models.ByHessian))...)
	cases = append(cases, r.Suit(
		r.Penalised(r.wide(), 0.01), r.wide().Classes(), base.Ones().Stored(true).Quadratic(models.ByRows),
		base.Stretched(1e6).Quadratic(models.ByWeights), base.Offset().Negative(), models.Squares(r.Seed+1, 5, 1, 1).Classes().Offset(),
	)...)
	for i, s := range r.Settings() {
		for k, model := range cases {
			if r.Follows() && (k < varied || i == 0 && !r.Quick) {
				f := newFollower(r.Spec, s.Values, r.Report)
				f.problem, f.varied, f.model = model.Name+s.Suffix(), s.Change != "", &model
				r.Follow(s, model, passes, f.Follow, func() bool { return f.lost })
			}
		}
	}
}

// optima wants progress on each reference problem, and no rest anywhere but at its optimum.
func (r checker) optima() {
	const passes, reached = 100, 1e-9
	base := models.Squares(r.Seed, 48, 4, 3)
	cases := r.Suit(base.Offset().Quadratic(models.ByRows), r.Penalised(base.Classes().Stored(true), 0.01))
	if !r.Quick {
		cases = append(cases, r.Suit(r.Penalised(base.Offset(), 0.2).Quadratic(models.ByHessian), base.Classes().Offset())...)
		cases = append(cases, r.Terms(base.Offset())...)
	}
	for _, c := range cases {
		run, left := r.Falls(c, passes)
		if left <= reached || models.Rests(run) {
			r.Expect("comes to rest only at the optimum", left <= reached && left >= -reached, c, run, "F = "+evidence.Number(c.Optimum()))
		}
	}
}

func (r checker) seeds() {
	order := audit.Order(r.Spec, r.Values)
	r.Seeds(models.Squares(r.Seed, 9, 17, 8).Stored(true), r.wide(), order == "shuffled" || order == "sampled")
}
