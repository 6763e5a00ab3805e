package descent

import (
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// family holds the kinds of problem in the form that a solver needs: as functions, or as sums of squares.
type family struct {
	bowl, hills func(seed uint64, n int) objectives.Case
	quadratic   func(centre ...float64) objectives.Case
	rosenbrock  objectives.Case
	// awkward are the other smooth problems that a solver must finish.
	awkward []objectives.Case
}

// either reports whether the spec, or the one that the implementation was made from, has a trait.
func (c *checker) either(has func(*spec.Solver) bool) bool {
	return has(c.Spec) || c.Formulas != nil && has(c.Formulas)
}

func (c *checker) both(has func(*spec.Solver) bool) bool {
	return !c.either(func(s *spec.Solver) bool { return !has(s) })
}

func (c *checker) penalised() bool { return c.both(func(s *spec.Solver) bool { return s.L1 }) }
func (c *checker) bounded() bool   { return c.both(func(s *spec.Solver) bool { return s.Bounds }) }
func (c *checker) systems() bool   { return c.both(func(s *spec.Solver) bool { return s.Systems }) }

func (c *checker) assumes(assumption string) bool {
	return c.either(func(s *spec.Solver) bool { return slices.Contains(s.Assumes, assumption) })
}

// excuses reports whether a problem defies an assumption, or is not of the form that the solver needs.
func (c *checker) excuses(problem objectives.Case) bool {
	refuses := func(s *spec.Solver) bool { return refusal(s, problem.Term, len(problem.Start)) != nil }
	return slices.ContainsFunc(problem.Defies, c.assumes) || problem.R == nil && c.fits() || problem.Penalty != nil && c.either(refuses) ||
		c.readsOptimum() && problem.WithOptimum().Optimum == nil
}

func (c *checker) fits() bool {
	return c.either(func(s *spec.Solver) bool { return s.Residuals && !s.Equation })
}

func (c *checker) family() family {
	f := family{objectives.Bowl, objectives.Hills, objectives.Quadratic, objectives.Rosenbrock(), []objectives.Case{objectives.Huber(), objectives.Himmelblau()}}
	if c.fits() {
		f = family{objectives.Fit, objectives.WavyFit, objectives.LinearFit, objectives.RosenbrockFit(), nil}
	}
	if c.assumes("quadratic") && c.fits() {
		f.bowl = func(seed uint64, n int) objectives.Case {
			return objectives.LinearFit(objectives.Dish(seed, n).Start...)
		}
	} else if c.assumes("quadratic") {
		f.bowl = objectives.Dish
	}
	if c.excuses(f.rosenbrock) {
		f.hills = f.bowl
	}
	return f
}

// problems returns the problems whose steps are followed, the most telling first.
func (c *checker) problems() []objectives.Case {
	if c.Spec.Equation {
		return slices.DeleteFunc(append(c.equations(), c.quadratics()...), c.excuses)
	}
	seed, f := 2*c.Seed, c.family()
	bowl, hills := f.bowl(seed, 12), f.hills(seed+1, 6)
	all := slices.Concat([]objectives.Case{bowl, hills, f.rosenbrock}, f.awkward, []objectives.Case{
		hills.Times(1e-12), f.bowl(seed+1, 5).Times(1e12), f.bowl(seed, 5).Stretched(1e4),
		// The first trial is far too short on one, and far too long on the other.
		f.quadratic(3e3, -1e3, 2e3), f.quadratic(3e-4, -1e-4, 2e-4),
	})
	if c.Spec.Block("reject") != nil {
		// These reach the rarer branches of a spec's own search.
		shift := float64(seed%97) / 50
		all = append(all, f.hills(seed, 2), f.hills(seed+1, 3).Stretched(100), f.hills(seed, 4).Times(30), f.rosenbrock.From(-3-shift, 2-shift),
			objectives.Cliff(1+shift), objectives.Cliff(5+shift), objectives.DecayFit(0.5+shift), objectives.DecayFit(shift/10-0.3),
			objectives.Parabola(2).Plus(-2), objectives.Parabola(2).Plus(-5))
	}
	if c.Spec.Hessian && c.Spec.Redirects {
		all = append(all, objectives.Saddle(), objectives.Saddle().From(0, 0, 0.2+float64(seed%7)/50), objectives.Saddle().From(1e-13, 0, 0.3))
	}
	if c.Spec.HessianProducts {
		// Some of the gradient is exactly 0, and stays so.
		all = append(all, objectives.Saddle().From(0, 0, 0.2).Times(3))
	}
	if c.penalised() {
		all = slices.Concat([]objectives.Case{
			bowl.With(0.1, 0, 5, 11), hills.With(0.05), f.rosenbrock.With(1),
			bowl.From(make([]float64, 12)...).With(0.05),
			// The first trial crosses 0 long before its end.
			objectives.Parabola(-0.5).From(1e-9).With(1),
			f.quadratic(-2, 1, -3, 2).From(1e-13, 0.5, -1e-13, -1).With(0.2, 3),
			f.bowl(seed+1, 5).With(0.1).Times(1e-12),
			objectives.Shelves(seed), objectives.Landing(),
		}, all[1:])
	}
	if c.bounded() {
		all = slices.Concat([]objectives.Case{
			all[0].Within(-0.4, 0.7), all[1], all[2].Within(-1.5, 0.8), all[1].Within(-0.2, 0.3), all[0].Within(0, 2), all[0].Within(-3, -0.1), all[1].Within(0.1, 3), all[0],
		}, all[2:])
	}
	capped := formula.Assignments(c.Spec.Block("direction"), "_longest") != nil
	if c.bounded() && (c.Spec.HessianProducts && c.Spec.Inner == nil || capped) {
		// On these a path within the model meets a bound, and has to be shortened.
		for i := range uint64(4) {
			all = append(all, f.hills(seed+i, 5).Stretched(30).Within(-0.3-0.2*float64(i), 0.4), f.rosenbrock.From(1.5, -0.3-0.2*float64(i)).Within(-1, 2),
				f.hills(seed+i, 3).Times(0.1).Within(-0.1-0.1*float64(i), 3), f.hills(seed+i+1, 8).Stretched(0.1).Within(-0.5, 0.2+0.3*float64(i)))
		}
	}
	if c.bounded() && capped {
		// A first step this short leaves the bounds to be met, several at once, by a path within a model that has a history.
		for i := range uint64(4) {
			inside := slices.Repeat([]float64{0.05}, 8)
			all = append(all, f.bowl(seed+i, 8).From(inside...).Times(0.01).Within(-0.1-0.1*float64(i), 0.2).Boxed(0.5),
				f.hills(seed+i, 8).From(inside...).Times(0.03).Within(-0.3, 0.1+0.2*float64(i)).Boxed(1))
		}
		// The first step's length may depend on which sides are bounded.
		for _, sides := range [][2]float64{{-9, math.Inf(1)}, {math.Inf(-1), 9}, {-9, 9}} {
			all = append(all, f.bowl(seed, 3).Times(5).Between(sides[0], sides[1]), f.bowl(seed+1, 3).Times(0.01).Between(sides[0], sides[1]))
		}
		// The first unknown starts on a bound, with a slope of exactly 0.
		all = append(all, f.quadratic(1, 1, -2, 0).From(1, 1, 0, -1).Between(-3, 1))
		// On these a slope becomes exactly 0, on a bound and off it; and a step that ends at its limit finds no curvature.
		all = append(all, objectives.Flats().Between(0.5, 9), objectives.Flats().Between(0.7, 6).Times(1.02), objectives.Huber().Between(-20, 20))
		// In a narrow valley the end of a step, once clipped, may be uphill.
		for i := range 4 {
			shift := 0.1*float64(i) + float64(seed%97)/200
			all = append(all, f.rosenbrock.From(2.5+shift, 3).Between(1.2, 9), f.hills(seed+uint64(i), 3).Stretched(30).Between(-0.2-shift, 9))
		}
	}
	if c.assumes("bounded") {
		return slices.DeleteFunc(slices.Concat(c.penalties(), all, c.quadratics()), c.excuses)
	}
	return slices.DeleteFunc(slices.Concat(all, c.penalties(), c.quadratics()), c.excuses)
}

// unguardedFlats returns a problem with no curvature at its start, if the spec reads the Hessian and has no search to hold its step back.
func (c *checker) unguardedFlats() []objectives.Case {
	if !c.Spec.Hessian || !c.Spec.NullSteps || c.Spec.Equation {
		return nil
	}
	return slices.DeleteFunc([]objectives.Case{objectives.Huber()}, c.excuses)
}

// quadratics returns problems that meet every assumption, if some property makes any, or the spec those that few others meet.
func (c *checker) quadratics() []objectives.Case {
	if !slices.ContainsFunc(c.Spec.Properties, func(p spec.Property) bool { return p.Assumes != nil }) && (!c.Spec.Equation || !c.assumes("quadratic")) {
		return nil
	}
	basin, n := objectives.Basin, 10
	switch {
	case c.Spec.Equation && !c.systems():
		basin, n = objectives.BasinSystem, 1
	case c.Spec.Equation:
		basin = objectives.BasinSystem
	case c.fits():
		basin = objectives.BasinFit
	}
	return []objectives.Case{basin(2*c.Seed, n, false).Moved(), basin(2*c.Seed+1, (n+1)/2, false).Moved()}
}

// thresholds returns problems whose first trial, if its length is 1, falls on either side of any test of decrease or
// of curvature. Elsewhere a trial is hardly ever so near to one that a wrong constant shows.
func (c *checker) thresholds() (all []objectives.Case) {
	if c.Spec.Equation {
		return nil
	}
	// Neighbours are less than a factor of 3 apart, and none is on a round value of the constant.
	for drop := 0.4; drop > 1e-6; drop *= 0.4 {
		all = append(all, objectives.Ledge(drop))
	}
	// The trial goes this share of the way to the minimum, and so leaves 1 − share of the slope.
	for _, share := range []float64{0.03, 0.07, 0.15, 0.3, 0.55, 0.85, 0.95, 1.05, 1.15, 1.45, 1.85, 1.95, 1.99997} {
		all = append(all, objectives.Parabola(1/share).Times(share))
	}
	return slices.DeleteFunc(append(all, c.family().rosenbrock.From(-12, 10)), c.excuses)
}

// long returns a problem on which few methods finish within longSteps.
func (c *checker) long() (problem objectives.Case, ok bool) {
	for _, problem := range []objectives.Case{objectives.Chain(30), c.family().bowl(2*c.Seed, 30).Stretched(300)} {
		if !c.Spec.Equation && !c.excuses(problem) {
			return problem, true
		}
	}
	return problem, false
}

func (c *checker) equations() []objectives.Case {
	seed := 2 * c.Seed
	root := 3 + float64(seed%97)/10
	all := []objectives.Case{
		objectives.Cubic(root), objectives.Cubic(-40 * root), objectives.Cubic(root / 7).From(9),
		objectives.Cycle(), objectives.Cycle().From(root / 3), objectives.Arctangent(root), objectives.Arctangent(-root / 9).From(-3), objectives.Logarithm(root),
		objectives.Square(2).From(0), objectives.Square(-1).From(root), objectives.Square(0).From(root), objectives.Exponential().From(-root),
		objectives.Waves(2 * root), objectives.Waves(-3 * root), objectives.Waves(-root).From(5), objectives.Waves(root).From(-8),
	}
	if c.systems() {
		all = slices.Concat([]objectives.Case{objectives.Coupled(seed, 6), objectives.Saturating(seed+1, 4)}, all, []objectives.Case{
			objectives.Circle(), objectives.Circle().From(0, root), objectives.Circle().From(root, 0), objectives.Saturating(seed, 3),
			objectives.Coupled(seed+1, 3).Stretched(1e4), objectives.Coupled(seed, 4).Times(1e-9), objectives.Circle().From(0, root).Times(1e-9),
		})
	}
	if c.bounded() {
		all = append(all, objectives.Arctangent(root).Within(-1, root+1), objectives.Arctangent(-root).Within(-root-1, 1))
	}
	return all
}
