package formulas_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers"
)

func TestNewtonDescendsWhereTheHessianIsNotDefinite(t *testing.T) {
	in, settings := open(t, "himmelblau", 0), solvers.Defaults()
	var x, g []float64
	settings.Observer = func(at *solvers.Iterate) error {
		if at.K > 0 && floats.Dot(g, floats.SubTo(x, at.X, x)) >= 0 {
			t.Errorf("step %d climbs", at.K)
		}
		x, g = slices.Clone(at.X), slices.Clone(at.G)
		return nil
	}
	if r := solve(t, "newton", in.Problem, in.Start, settings); r.Status != solvers.Converged || r.F > 1e-9 {
		t.Errorf("%s with f = %v", r.Status, r.F)
	}
	// The plain method heads for the maximum, which is no success.
	plain := run(t, newSolver(t, "newton", map[string]any{"mode": "plain"}), in.Problem, in.Start, solvers.Defaults())
	if !near(plain.F, 181.6165, 1e-6) {
		t.Errorf("plain: f = %v, want the maximum", plain.F)
	}
}

func TestNewtonTakesOneStepOnAQuadratic(t *testing.T) {
	for _, name := range []string{"quadratic", "quadratic-rotated"} {
		in := open(t, name, 20)
		if r := solve(t, "newton", in.Problem, in.Start, solvers.Defaults()); r.Status != solvers.Converged || r.Iterations != 1 || r.Evaluations > 4 || fromOnes(r.X) > 1e-9 {
			t.Errorf("%s: %s after %d evaluations, %v from the minimiser", name, r.Status, r.Evaluations, fromOnes(r.X))
		}
	}
}

func TestNewtonSurvivesAnyHessian(t *testing.T) {
	in, settings := open(t, "rosenbrock", 2), solvers.Defaults()
	settings.MaxIter = 50
	for _, h := range [][]float64{{0, 0, 0, 0}, {1, 1, 1, 1}, {1, 0, 0, -1}, {0, 1, 1, 0}, {math.NaN(), 0, 0, 1}, {math.Inf(1), 0, 0, 1}} {
		p := *in.Problem
		p.Hessian = func(_, out []float64) { copy(out, h) }
		for _, mode := range []string{"safeguarded", "plain"} {
			r := run(t, newSolver(t, "newton", map[string]any{"mode": mode}), &p, in.Start, settings)
			if r.Status == solvers.Converged && r.F > 1e-9 || r.F != p.Value(r.X) || r.Evaluations > 1000 {
				t.Errorf("%s with the Hessian %v: %s, f = %v after %d evaluations", mode, h, r.Status, r.F, r.Evaluations)
			}
		}
	}
}

func TestStartAtAMaximumIsNoSuccess(t *testing.T) {
	p := scalar(math.Cos, func(x float64) float64 { return -math.Sin(x) })
	p.Hessian = func(x, h []float64) { h[0] = -math.Cos(x[0]) }
	if r := solve(t, "newton", p, []float64{0}, solvers.Defaults()); r.Status != solvers.NoProgress || r.Iterations != 0 {
		t.Errorf("%s after %d iterations", r.Status, r.Iterations)
	}
}

// A full step on √(1 + x²) goes from x to -x³.
func TestOnlyPlainNewtonDivergesOnTheHyperbola(t *testing.T) {
	in, plain := open(t, "hyperbola", 0), newSolver(t, "newton", map[string]any{"mode": "plain"})
	if r := run(t, plain, in.Problem, in.Start, solvers.Settings{MaxIter: 2}); !near(r.X[0], 512, 1e-12) {
		t.Errorf("two full steps reach %v, want 512", r.X[0])
	}
	if r := run(t, plain, in.Problem, in.Start, solvers.Defaults()); r.Status.Success() {
		t.Errorf("plain: %s at %v", r.Status, r.X)
	}
	if r := solve(t, "newton", in.Problem, in.Start, solvers.Defaults()); r.Status != solvers.Converged || math.Abs(r.X[0]) > 1e-6 {
		t.Errorf("safeguarded: %s at %v", r.Status, r.X)
	}
}

func TestNewtonRoot(t *testing.T) {
	for name, want := range map[string]float64{"square-root": math.Sqrt2, "wallis": 2.0945514815423265, "kepler": 1.4987011335178482} {
		in := open(t, name, 0)
		for _, start := range [][]float64{in.Start, {want}} {
			if r := solve(t, "newton-root", in.Problem, start, solvers.Defaults()); r.Status != solvers.Converged || !near(r.X[0], want, 1e-6) || r.Iterations > 5 {
				t.Errorf("%s from %v: %s at %v after %d iterations", name, start, r.Status, r.X, r.Iterations)
			}
		}
	}
	if r := solve(t, "newton-root", open(t, "square-root", 0).Problem, []float64{1}, solvers.Settings{MaxIter: 2}); !near(r.X[0], 17.0/12, 1e-15) {
		t.Errorf("two steps reach %v, want 17/12", r.X)
	}
}

func TestNewtonRootClaimsOnlyRoots(t *testing.T) {
	settings := solvers.Defaults()
	settings.MaxIter = 2000
	for name, c := range map[string]struct {
		h         func(x float64) (h, slope float64)
		start     float64
		converges bool
	}{
		"double root":    {func(x float64) (float64, float64) { return x * x, 2 * x }, 1, true},
		"no root":        {func(x float64) (float64, float64) { return x*x + 1, 2 * x }, 0.5, false},
		"level start":    {func(x float64) (float64, float64) { return x*x - 2, 2 * x }, 0, true},
		"cycle":          {func(x float64) (float64, float64) { return x*x*x - 2*x + 2, 3*x*x - 2 }, 0, true},
		"underflow":      {func(x float64) (float64, float64) { return math.Exp(-x), -math.Exp(-x) }, 0, false},
		"overshoot":      {func(x float64) (float64, float64) { return math.Atan(x - 3), 1 / (1 + (x-3)*(x-3)) }, 0, true},
		"domain":         {func(x float64) (float64, float64) { return math.Log(x) + 9, 1 / x }, 5, true},
		"creeping":       {func(x float64) (float64, float64) { return math.Exp(x) - 2, math.Exp(x) }, -30, true},
		"cube root":      {func(x float64) (float64, float64) { return math.Cbrt(x - 1), 1 / (3 * math.Cbrt((x-1)*(x-1))) }, 0.3, true},
		"touching":       {func(x float64) (float64, float64) { return math.Cos(x) - 1, -math.Sin(x) }, 0.5, true},
		"out of range":   {func(x float64) (float64, float64) { return math.Sin(x) - 2, math.Cos(x) }, math.Pi / 2, false},
		"near miss":      {func(x float64) (float64, float64) { return (x-1e9)*(x-1e9) + 1e-3, 2 * (x - 1e9) }, 0, false},
		"jump":           {func(x float64) (float64, float64) { return x - 1 + math.Copysign(1, x-1), 1 }, 0, false},
		"next to a pole": {func(x float64) (float64, float64) { return 1 / x, -1 / (x * x) }, 1e-14, false},
	} {
		p := &solvers.Problem{
			Equation: true,
			Eval:     func(x, g []float64) float64 { g[0], _ = c.h(x[0]); return g[0] * g[0] },
			Hessian:  func(x, h []float64) { _, h[0] = c.h(x[0]) },
		}
		for _, mode := range []string{"safeguarded", "plain"} {
			r := run(t, newSolver(t, "newton-root", map[string]any{"mode": mode}), p, []float64{c.start}, settings)
			if claims := r.Status == solvers.Converged; claims && (!c.converges || r.F > 1e-10) || !claims && c.converges && mode != "plain" {
				t.Errorf("%s, %s: %s at %v after %d iterations", name, mode, r.Status, r.X, r.Iterations)
			}
		}
	}
}
