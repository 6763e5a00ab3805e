package solvers_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/builtin"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// A slip in one coordinate of a chain's gradient must end at the true minimum, or be named.
func TestAWrongGradientIsNamed(t *testing.T) {
	slips := []func(g, x float64) float64{
		func(g, _ float64) float64 { return -g },
		func(_, _ float64) float64 { return 0 },
		func(g, _ float64) float64 { return g + 0.3 },
		func(g, x float64) float64 { return g + x },
		func(g, _ float64) float64 { return g },
	}
	for seed := range uint64(150) {
		random := fmath.NewRand(seed)
		n, name := []int{1, 3, 10, 90}[random.IntN(4)], []string{"lbfgs", "bfgs", "cg"}[random.IntN(3)]
		wrong, slip := random.IntN(n), random.IntN(len(slips))
		p := &solvers.Problem{Eval: func(x, g []float64) (f float64) {
			clear(g)
			for i, v := range x {
				f, g[i] = f+math.Cosh(v-2), g[i]+math.Sinh(v-2)
				if i > 0 {
					d := v - x[i-1]
					f, g[i], g[i-1] = f+d*d, g[i]+2*d, g[i-1]-2*d
				}
			}
			g[wrong] = slips[slip](g[wrong], x[wrong])
			return f
		}}
		var solver solvers.Solver
		for _, a := range builtin.Algorithms {
			if a.Name == name {
				solver = must(a.New(nil))
			}
		}
		// The right gradient is stopped early, to see that it is not blamed.
		settings := solvers.Settings{Tol: 1e-6, MaxIter: 200}
		if slip == len(slips)-1 {
			settings.MaxIter = 1
		}
		r := must(solver.Solve(t.Context(), p, make([]float64, n), settings))
		blamed := r.Obstacle == solvers.WrongGradient && r.Unknown == wrong && strings.Contains(r.Reason, fmt.Sprintf("x[%d]", wrong))
		solved := r.Status == solvers.Converged && r.F < float64(n)+1e-9
		if right := slip == len(slips)-1; right && r.Obstacle == solvers.WrongGradient || !right && !blamed && !solved {
			t.Errorf("seed %d: slip %d in coordinate %d of %d: %s ends as %s at f = %v: %s", seed, slip, wrong, n, name, r.Status, r.F, r.Reason)
		}
	}
}
