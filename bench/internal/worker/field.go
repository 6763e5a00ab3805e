package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/bench/suites"
	"github.com/optbench/optbench/internal/proximal"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// field is one problem, opened, with the harness's own means to score an answer.
type field struct {
	suites.Entry
	problem  results.Problem
	instance *problems.Instance
	start    []float64
	// model scores a mixture. gradient is scratch for scoring anything else.
	model    solvers.MixtureSolver
	gradient []float64
	// optima holds that of each penalty of a path.
	optima []float64
	// starts holds those made so far, by number.
	starts map[int]*start

	// extend tells the watchdog that the work may take so many more seconds.
	extend func(seconds float64)
	times  []float64
	// littered is set when the last sample left garbage.
	littered bool
	// overshot is set once a solver has tested a stated optimum.
	overshot bool
}

// open builds the problem and fixes its target. It takes the optimum from
// known, if that describes the same problem. best runs every solver, and names the lowest.
func (f *field) open(ctx context.Context, lab *Catalogue, known *results.Problem, best func() (float64, string)) (err error) {
	began := time.Now()
	if f.instance, err = lab.Open(f.Request); err != nil {
		return err
	}
	p := &f.problem
	*p = results.Problem{
		Name: f.Name, Family: f.Family, Threads: f.Request.Threads,
		Source: f.Source, OwnTime: f.OwnTime, Setup: time.Since(began).Seconds(),
	}
	if f.instance.Hash != nil {
		p.Hash = f.instance.Hash()
	}
	f.start = f.instance.Start
	if f.instance.Path != nil {
		f.start = f.instance.Path.Start
	}
	if f.instance.Problem.Mixture != nil {
		if err := f.seedMixture(); err != nil {
			return err
		}
	}
	stated := f.instance.Narrow(f.Start)
	if stated != nil && len(stated) != len(f.start) {
		return fmt.Errorf("the start has %d values, and the problem %d unknowns", len(stated), len(f.start))
	}
	if len(stated) > 0 {
		f.start = stated
	}
	f.start = slices.Clone(f.start)
	p.N, f.gradient, f.times = len(f.start), make([]float64, len(f.start)), make([]float64, maxSolves)
	proximal.Of(f.instance.Problem).Enter(f.start, f.gradient)
	if penalty := f.instance.Problem.Penalty; penalty != nil && !penalty.Convex && f.judgesGradient() {
		return errors.New("a goal on the gradient needs a convex penalty: under another, a proximal step of length 1 can leave a minimum")
	}
	if err := f.openStarts(); err != nil {
		return err
	}
	switch {
	case f.instance.Path != nil:
		err = f.findOptima(ctx)
	case !slices.ContainsFunc(f.Goals, results.Goal.NeedsOptimum):
		return nil
	case f.Optimum != nil:
		p.Optimum, p.OptimumFrom = *f.Optimum, results.FromSuite
	case known != nil && known.Hash == p.Hash && known.Start == p.Start:
		p.Optimum, p.OptimumFrom = known.Optimum, known.OptimumFrom
	case f.Best:
		p.Optimum, p.OptimumFrom = best()
	case len(f.instance.Minima) > 0 && f.Reference == "":
		p.Optimum, p.OptimumFrom = f.instance.Minima[0], results.FromSpec
	default:
		err = f.findOptimum(ctx)
	}
	p.Scale = f.scale(p.Optimum)
	if f.Best && f.Optimum == nil { // Moré and Wild's test
		p.Scale = cmp.Or(p.Start-p.Optimum, 1)
	}
	return err
}

// scale is what an accuracy is a share of: the optimum, unless that is near 0. It is never so coarse that a
// problem of tiny values is solved at its start.
func (f *field) scale(optimum float64) float64 {
	return cmp.Or(max(math.Abs(optimum), min(f.problem.Start-optimum, 1)), 1)
}

// optimum is what a spec reads under that name: the one that goals are measured from, or else any that is stated.
func (f *field) optimum() *float64 {
	if f.problem.OptimumFrom != "" {
		return &f.problem.Optimum
	}
	if f.Optimum == nil && len(f.instance.Minima) > 0 {
		return &f.instance.Minima[0]
	}
	return cmp.Or(f.Optimum, f.instance.Problem.Optimum)
}

// score returns the whole objective at x.
func (f *field) score(x []float64) (float64, error) {
	p := f.instance.Problem
	if len(x) != len(f.start) {
		return 0, fmt.Errorf("its answer has %d values, not %d", len(x), len(f.start))
	}
	if !fmath.AllFinite(x) {
		return math.NaN(), nil
	}
	if f.model != nil {
		fit, err := f.model.Describe(p.Mixture, x)
		if err != nil {
			return 0, err
		}
		return fit.F, nil
	}
	if p.Term().Bounded() && p.Term().Clip(append(f.gradient[:0], x...)) > 0 {
		return 0, errors.New("its answer is outside the bounds")
	}
	switch {
	case p.Eval != nil:
		return p.Eval(x, f.gradient) + p.Term().Value(x), nil
	case p.Value != nil || p.Residuals != nil:
		return p.Smooth(x) + p.Term().Value(x), nil
	}
	return 0, errors.New("the problem has neither Eval nor Value")
}

func (f *field) target(accuracy float64) float64 {
	return f.problem.Optimum + float64(accuracy*f.problem.Scale)
}

// meets allows for the rounding by which a solver's F and the harness's may differ.
func (f *field) meets(value, accuracy float64) bool { return value <= f.target(accuracy*1.001) }

// nearMinimum reports whether value is that of the optimum, or of a known local minimum.
func (f *field) nearMinimum(value float64) bool {
	return f.meets(value, OwnAccuracy) || slices.ContainsFunc(f.instance.Minima, func(local float64) bool {
		return math.Abs(value-local) <= OwnAccuracy*max(math.Abs(local), f.problem.Scale)
	})
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
