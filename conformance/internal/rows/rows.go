// Package rows holds the checks that are particular to the driver that steps on batches of rows.
package rows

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
		r := checker{models.Checker{Check: c, Ctx: ctx, Passes: "epochs"}}
		r.twins()
		r.steps()
		r.Each(r.optima, r.Stops, r.seeds)
	},
	Follow: func(s *spec.Solver, values solvers.Values, report *evidence.Report, survey *audit.Survey) audit.Follower {
		f := newFollower(s, values, report)
		if f.survey = survey; survey != nil && survey.Persist {
			f.machines = f.machines[:1]
		}
		return f.follow
	},
}

// checker is the check of a rows solver.
type checker struct{ models.Checker }

// wide is so sparse that a solver will put off work on most of its coordinates.
func (r checker) wide() models.Case {
	return models.Squares(r.Seed, 16, 60, 1).Offset().Stored(true)
}

// twins compares whole solves: sparse with dense, and compiled with interpreted.
func (r checker) twins() {
	if r.Build == nil {
		return
	}
	mixed := models.Squares(r.Seed, 21, 11, 6).Classes().Stored(true)
	cases := append(r.Suit(r.wide(), mixed, mixed.Ones().Offset()), r.Terms(mixed.Offset())...)
	if r.Spec.L1 {
		// Here coordinates cross 0, or stop there, between the rows that touch them.
		long := models.Squares(r.Seed, 90, 40, 2).Stored(true)
		cases = append(cases, r.Suit(r.Penalised(long, 0.003), r.Penalised(long.Ones().Offset(), 0.03))...)
	}
	for _, s := range r.Settings() {
		for _, model := range cases {
			solver, err := r.Solver(s.Values)
			if err != nil || !r.Wants(evidence.Kernels) {
				break
			}
			run := func(solver solvers.Solver, c models.Case) *audit.Run { return c.Solve(r.Ctx, solver, models.Passes(2)) }
			dense := run(solver, model.Stored(false))
			r.Agree("sparse rows equal dense ones", model.Name+s.Suffix(), run(solver, model), dense)
			if values, err := r.Own(s.Values); err == nil && r.Formulas != nil {
				literal, _ := interp.Solver(r.Formulas, values) // the compiled solver took these values
				r.Agree("compiled steps equal the interpreter's", model.Name+s.Suffix(), dense, run(literal, model.Stored(false)))
			}
		}
	}
}

// steps follows the solver on each model, and on the first few under other settings.
func (r checker) steps() {
	// 17 rows leave a short last batch at every size below that. With one row an
	// epoch is a step, so that the properties judge the solver's own points.
	base, lone := models.Squares(r.Seed, 17, 5, 4), models.Squares(r.Seed+1, 1, 3, 3)
	cases := r.Suit(
		r.Penalised(base.Offset(), 0.05), lone.Classes().Stored(true), r.Penalised(r.wide(), 0.01),
		base.Classes().Ones().Stored(true), base.Stretched(1e6).Stored(true), lone.Offset().Negative(),
	)
	cases = append(cases, r.Terms(base.Offset())...)
	if r.Formulas != nil {
		cases = append(cases, r.Suit(r.Penalised(base.Classes().Offset(), 0.05).Plain())...)
	}
	for i, s := range r.Settings() {
		for k, model := range cases {
			if r.Follows() && (k < 2 || i == 0 && !r.Quick || k == 2 && r.Build != nil && !r.Quick) {
				r.follow(s, model)
			}
		}
	}
}

func (r checker) follow(s audit.Setting, model models.Case) {
	f := newFollower(r.Spec, s.Values, r.Report)
	f.problem, f.varied, f.meets = model.Name+s.Suffix(), s.Change != "", model.Fulfils
	epochs := max(2, 6/len(model.A))
	if model.Whole {
		epochs = 6
	}
	r.Follow(s, model, epochs, f.follow, func() bool { return f.lost })
}

func (r checker) optima() {
	const epochs = 15
	base := models.Squares(r.Seed, 48, 4, 3)
	cases := r.Suit(base.Offset())
	if !r.Quick {
		cases = append(append(cases, r.Suit(r.Penalised(base.Classes().Stored(true), 0.01))...), r.Terms(base.Offset())...)
	}
	for _, c := range cases {
		r.Falls(c, epochs)
	}
	r.rests(cases)
}

func (r checker) seeds() {
	r.Seeds(models.Squares(r.Seed, 17, 3, 2).Stored(true), r.wide(), audit.Order(r.Spec, r.Values) != "given")
}
