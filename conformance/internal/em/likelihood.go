package em

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// These checks find mistakes in the spec itself, which the interpreter would repeat.

// maximum checks a claim of convergence from outside. The answer must be a fixed
// point of the spec's step. If the spec claims that f never rises, no small
// change of one value may lower it either, which ties maximise to density.
func (e checker) maximum(c Dataset) error {
	const limit, nudge = 200, 1e-3
	r, model, err := e.solve(c, e.Values, solvers.Settings{Tol: 1e-6, MaxIter: limit, Threads: 1})
	if err != nil || r.Status == solvers.IterationLimit && r.Iterations == limit {
		return err
	}
	if r.Status != solvers.Converged {
		return fmt.Errorf("on %s it ends as %s", c.name, r.Status)
	}
	at := model.at(r.X)
	slack := 1e-7 * float64(len(c.rows))
	if next := model.at(at.step(0)).value(0); !(math.Abs(next-at.value(0)) <= slack) {
		return fmt.Errorf("on %s it says converged at f = %s, but another step gives %s", c.name, evidence.Number(r.F), evidence.Number(next))
	}
	allowsRise := func(p spec.Property) bool {
		return model.judge(p, r.X, 0, func(int) float64 { return 0 }, func(int) float64 { return 1 }).MayHold
	}
	if !slices.ContainsFunc(e.Spec.Properties, func(p spec.Property) bool { return !allowsRise(p) }) || !model.sound(r.X) {
		return nil
	}
	for i := c.k; i < len(r.X); i++ {
		for _, factor := range []float64{1 - nudge, 1 + nudge} {
			x := slices.Clone(r.X)
			x[i] *= factor
			if f := model.at(x).value(0); f < at.value(0)-slack && model.feasible(x) {
				return fmt.Errorf("on %s it says converged at f = %s, but %v times x[%d] gives %s", c.name, evidence.Number(r.F), factor, i, evidence.Number(f))
			}
		}
	}
	return nil
}

// feasible reports whether every component of x has the spec's properties, where f has not moved.
func (m *textbook) feasible(x []float64) bool {
	still := func(int) float64 { return 0 }
	for k := range m.count(x) {
		if slices.ContainsFunc(m.spec.Properties, func(p spec.Property) bool { return !m.judge(p, x, k, still, still).MayHold }) {
			return false
		}
	}
	return true
}

// grid returns a rule for integrating over one cell, if the support is all the
// reals or just 0 and 1. The trapezoid rule after a = sinh(t) copes with heavy tails.
func (e checker) grid() (nodes, weights []float64) {
	if e.kind.name == kinds[0].name {
		const step = 0.3
		for i := -20.0; i <= 20; i++ {
			nodes, weights = append(nodes, math.Sinh(i*step)), append(weights, step*math.Cosh(i*step))
		}
	} else if e.admits(0) && e.admits(1) && !slices.ContainsFunc([]float64{-1, 0.5, 2}, e.admits) {
		return []float64{0, 1}, []float64{1, 1}
	}
	return nodes, weights
}

// mass integrates a component's density in one and two dimensions.
func (e checker) mass(nodes, weights []float64) error {
	rows, volumes := [][]float64{nil}, []float64{1}
	for n := 1; n <= 2; n++ {
		var longer [][]float64
		var products []float64
		for j, row := range rows {
			for i, node := range nodes {
				longer, products = append(longer, append(slices.Clone(row), node)), append(products, volumes[j]*weights[i])
			}
		}
		rows, volumes = longer, products
		c := e.kind.draw(e.Seed, 30, n, 1).components(1)
		x, err := e.start(e.Spec, e.Values, c)
		if err != nil {
			return err
		}
		model, mass := newTextbook(e.Spec, e.Values, c.rows), 0.0
		model.components[0].Load(model.fields(x, 0))
		for j, logp := range model.components[0].Density(rows) {
			mass += volumes[j] * math.Exp(logp)
		}
		if !(math.Abs(mass-1) < 0.03) {
			return fmt.Errorf("with n = %d, exp(logp) integrates to %.3g; density must hold every constant, and support say which cells can occur", n, mass)
		}
	}
	return nil
}
