package bench

import (
	"context"
	"math"
	"slices"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers"
)

// steepness returns ‖P(x − g) − x‖∞, where P takes the L1 term's proximal step and then keeps to the bounds.
func steepness(p *solvers.Problem, x, g []float64) (greatest float64) {
	for i, slope := range g {
		if p.L1 > 0 && !slices.Contains(p.Unpenalised, i) {
			slope += max(-p.L1, min(x[i]-slope, p.L1))
		}
		lower, upper := p.Range(i)
		greatest = max(greatest, math.Abs(max(lower-x[i], min(-slope, upper-x[i]))))
	}
	return greatest
}

// steepnessAt is NaN where there is no gradient to judge.
func (f *field) steepnessAt(x []float64) float64 {
	p := f.instance.Problem
	if p.Mixture != nil || len(x) != len(f.start) {
		return math.NaN()
	}
	p.OracleAt(x, nil).Probe(x, f.gradient)
	return steepness(p, x, f.gradient)
}

// flat is the steepness that meets a goal on the gradient.
func (f *field) flat(goal results.Goal) float64 { return goal.Gradient * max(1, f.firstSteepness) }

// flatten finds the first iteration that meets a goal on the gradient, in a contestant that can stop there by itself.
func (s *search) flatten(ctx context.Context, goal results.Goal) (int, outcome, error) {
	var o outcome
	var err error
	if o.Answer, o.f, err = s.solve(ctx, Stop{Iterations: s.MaxIterations, Gradient: s.flat(goal)}); err != nil || o.Iterations < 1 || !s.reaches(goal, o) {
		return 0, o, err
	}
	k := o.Iterations
	o, err = s.try(ctx, k, s.stop(goal, k))
	return k, o, err
}

// reaches reports whether an outcome meets a goal on the accuracy or on the gradient.
func (f *field) reaches(goal results.Goal, o outcome) bool {
	if goal.Gradient > 0 {
		return o.steepness <= f.flat(goal)
	}
	return f.meets(o.f, goal.Accuracy)
}
