package descent

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// refusal says why a spec cannot take a term on n unknowns, or is nil.
func refusal(s *spec.Solver, term solvers.Term, n int) error {
	p := new(solvers.Problem)
	p.SetTerm(term)
	return solvers.Traits{L1: s.L1, Bounds: s.Bounds, Penalties: s.Penalties, SetsOnly: s.SetsOnly, Compact: s.Compact, Separable: s.Separable}.Refuse(p, n)
}

// takesPenalties leaves out a solver that is not made from a spec. Nothing says whether it heeds one, and it may be older than they are.
func (c *checker) takesPenalties() bool {
	return c.Formulas != nil && c.both(func(s *spec.Solver) bool { return s.Penalties && !s.Equation })
}

func (c *checker) readsOptimum() bool {
	return c.either(func(s *spec.Solver) bool { return s.Optimum })
}

// suited returns the problem with the bounded set or the optimum that the solver needs, as far as it can have them.
func (c *checker) suited(problem objectives.Case) objectives.Case {
	if c.assumes("bounded") {
		problem = problem.Confined()
	}
	if c.readsOptimum() {
		problem = problem.WithOptimum()
	}
	return problem
}

// penalties returns the problems with one whose steps are followed.
func (c *checker) penalties() []objectives.Case {
	if !c.takesPenalties() {
		return nil
	}
	seed, f := 2*c.Seed, c.family()
	all := []objectives.Case{
		f.bowl(seed, 7).Under("l1-ball", 1.5, 0), f.bowl(seed+1, 6).Under("simplex", 2, 0), f.hills(seed+1, 5).Under("l1-ball", 2, 0),
		f.bowl(seed, 7).Under("group-lasso", 0.3, 1), f.hills(seed, 5).Under("mcp", 0.2, 0), f.bowl(seed+1, 4).Under("simplex", 0.5, 1),
		f.quadratic(2).Under("group-lasso", 0.3, 0),
	}
	if c.assumes("bounded") {
		// A start within the set has a share of every vertex, and the answer of only a few.
		all = append(all, f.bowl(seed, 4).From(0.1, 0.3, 0.2, 0.4).Under("simplex", 1, 0), f.bowl(seed+1, 4).From(0.1, -0.2, 0.15, -0.05).Under("l1-ball", 0.5, 0))
		// From a vertex, or a point on an axis, opposite vertices come to have shares in an answer that is inside or on a face.
		for i, start := range [][]float64{{0, 1.5, 0}, {-1.5, 0, 0}, {0, 0, 0.4}, {0, -0.4, 0}} {
			all = append(all, f.bowl(seed+uint64(i), 3).From(start...).Under("l1-ball", 1.5, 0), f.quadratic(0.3, -0.5, 0.4*float64(i)).From(start...).Under("l1-ball", 1.5, 0))
		}
		// Some corners of these boxes lie on an axis, and some do not.
		for i := range uint64(3) {
			all = append(all, f.bowl(seed+i, 2).Within(-0.5, 0), f.bowl(seed+i, 3).Within(-1, 0.4))
		}
		// Steps go in turn to corners on the axes and off them, of which two may be on one half of an axis.
		shift := float64(seed%97) / 100
		for _, centre := range [][]float64{{0.5 + shift, 0.7, 0.3}, {1.2, 0.2 + shift, -0.5}, {1 + shift, -0.5, -0.5}} {
			box := f.quadratic(centre...).From(1.5, 1, 0.5).Between(0, 2)
			mirrored := f.quadratic(-centre[0], -centre[1], -centre[2]).From(-1.5, -1, -0.5).Between(-2, 0)
			all = append(all, box, box.Ranging(0, 0.5, 2), mirrored, mirrored.Ranging(0, -2, -0.5), mirrored.Ranging(0, -2, 2))
		}
		// Only now and then does an away step follow both kinds.
		random := fmath.NewRand(seed)
		for i := range 12 {
			centre, start := make([]float64, 2+i%2), make([]float64, 2+i%2)
			for k := range centre {
				centre[k], start[k] = 0.2-1.6*random.Float64(), -2*random.Float64()
			}
			all = append(all, f.quadratic(centre...).From(start...).Between(-2, 0))
		}
	}
	return all
}

// underPenalties returns reference problems. Each is built from its answer and a subgradient of its penalty there.
func (e *exam) underPenalties() (all []objectives.Case) {
	if !e.takesPenalties() {
		return nil
	}
	for _, p := range []struct {
		name           string
		size           float64
		answer, slopes []float64
	}{
		{"group-lasso", 0.5, []float64{0.6, -0.8, 0, 0, 2}, []float64{0.3, -0.4, 0.1, -0.2, 0.5}},
		{"mcp", 0.5, []float64{1, 0, -2, 5, 0}, []float64{0.375, 0.2, -0.25, 0, -0.1}},
		{"simplex", 2, []float64{0, 0, 2, 0, 0}, []float64{0.1, -0.2, 0.4, 0, 0.2}},
		{"simplex", 2, []float64{1.2, 0, 0.5, 0.3, 0}, []float64{0.4, 0.1, 0.4, 0.4, -0.3}},
		{"l1-ball", 2, []float64{1.2, 0, -0.5, 0.3, 0}, []float64{0.4, 0.1, -0.4, 0.4, -0.2}},
	} {
		all = append(all, knowing(objectives.Aimed(e.family().quadratic, p.answer, p.slopes).Under(p.name, p.size, 0), p.answer...))
	}
	return all
}

// zigzags reports whether a method that knows a set only by its vertices may need any number of steps. It may unless the
// answer is known to be a vertex or well inside (Canon and Cullum, SIAM Journal on Control 6(4), 1968).
func (e *exam) zigzags(problem objectives.Case) bool {
	nonzeros := len(slices.DeleteFunc(slices.Clone(problem.Answer), func(v float64) bool { return v == 0 }))
	return e.assumes("bounded") && (problem.Answer == nil || problem.Penalty != nil && nonzeros > 1)
}

// approaches requires of such a method that its gap to the least F falls as 1/k does: the gap's reciprocal keeps rising at its pace.
// One that tends to another point loses that pace.
func (e *exam) approaches(problem objectives.Case) {
	const solved, most = 1e-5, 0.1
	problem = e.suited(problem)
	least := problem.Objective(problem.Minimiser())
	var a *audit.Run
	var gaps [3]float64
	for i := range gaps {
		a = e.solve(problem, func(s *solvers.Settings) { s.MaxIter = (i + 1) * patience / len(gaps) })
		gaps[i] = (a.F - least) / (problem.Objective(problem.First()) - least)
	}
	early, late := 1/gaps[1]-1/gaps[0], 1/gaps[2]-1/gaps[1]
	e.honest(problem, a)
	e.expect(!e.steered || gaps[2] <= solved || gaps[2] <= most && early > 0 && late >= early/2, problem, a,
		fmt.Sprintf("a gap to F = %.6g that falls as 1/k does, and not by the shares %.2g of the first", least, gaps))
}
