package problems

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/wide"
	"github.com/optbench/optbench/problems/internal/qr"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/panel"
	"github.com/optbench/optbench/solvers/rt/store"
)

// StandardErrors returns those of a formula's least-squares fit, as the roots of the diagonal of s²·(J'J)⁻¹, where s² is
// f over the degrees of freedom. An unknown that is undetermined or on a bound has NaN. It returns nil
// if r is no such fit to data, has not converged, or leaves no degree of freedom. A linear model has those of its Prepared.
func (in *Instance) StandardErrors(r solvers.Result) []float64 {
	if in.Prepared != nil && r.Status == solvers.Converged {
		return in.Prepared.StandardErrors(r.X)
	}
	p, n := in.Problem, len(r.X)
	if !in.fit || len(in.formula.Tables()) == 0 || r.Status != solvers.Converged || p.L1 > 0 || p.Penalty != nil || !affordsJacobian(p.Residuals, n) {
		return nil
	}
	columns, residuals := linearised(p.Residuals, r.X)
	held, size := make([]bool, n), 0.0
	for i, x := range r.X {
		lower, upper := p.Term().Range(i)
		held[i] = x == lower || x == upper
		size = max(size, x*x*panel.Dot(columns[i], columns[i]))
	}
	// x is good to six digits, so that is as far as the columns of undetermined unknowns need agree.
	factor := qr.New(columns, func(i int) float64 {
		return fmath.If(held[i], 1, fmath.If(slices.Contains(r.Undetermined, i), 1e-7, 0x1p-50))
	})
	freedom := p.Residuals.Count - factor.Rank()
	if freedom < 1 {
		return nil
	}
	step := factor.Solve(residuals)
	squares := panel.Dot(residuals, residuals)
	// Residuals under 1e-10 of the model's terms have lost all but six digits to rounding.
	if squares < 1e-20*size {
		squares = leastSquaresPrecisely(p, r.X, factor, squares)
	}
	errors := make([]float64, n)
	for i := range errors {
		unit := make([]float64, n)
		unit[i] = 1
		// On data without noise, what is left of the way to the minimum is the greater error.
		errors[i] = max(math.Sqrt(squares/float64(freedom))*factor.InverseNorm(unit), math.Abs(step[i]))
		if !factor.Keeps(i) || slices.Contains(r.Undetermined, i) {
			errors[i] = math.NaN()
		}
	}
	return errors
}

// linearised returns the Jacobian's columns and the residuals at x, or else far shorter vectors that have the same products with each other.
func linearised(r *solvers.Residuals, x []float64) (columns [][]float64, residuals []float64) {
	n := len(x)
	if !r.Streams() {
		columns, residuals = store.Vectors(n, r.Count), store.Vector(r.Count)
		r.Eval(x, residuals)
		r.Jacobian(x, columns)
		return columns, residuals
	}
	// Each block goes beneath the triangle that stands for those before it.
	stack, block := store.Vectors(n+1, n+1+solvers.RowBlock), make([][]float64, n+1)
	for first := 0; first < r.Count; first += solvers.RowBlock {
		for i, column := range stack {
			stack[i] = column[:n+1+min(solvers.RowBlock, r.Count-first)]
			block[i] = stack[i][n+1:]
		}
		r.Block(x, first, block[n], block[:n])
		qr.Triangulate(stack)
	}
	return stack[:n], stack[n]
}

// leastSquaresPrecisely returns f, less the gain of a Gauss-Newton step, from wide arithmetic if that can be had.
func leastSquaresPrecisely(p *solvers.Problem, x []float64, factor *qr.Factor, otherwise float64) float64 {
	const bits = 128
	at, slopes := make([]wide.Real, len(x)), make([]float64, len(x))
	for i, v := range x {
		at[i] = wide.New(v, bits)
	}
	e, defined := p.Precise(at, false)
	if !defined {
		return otherwise
	}
	for i, g := range e.G {
		slopes[i] = g.Float() / 2
	}
	gain := factor.InverseNorm(slopes)
	return max(e.F.Float()-float64(gain*gain), 0)
}

// mayFitBetter reports whether to look past a fit that has converged. A start that was a guess is trusted,
// unless it leads to undetermined unknowns: two terms of a sum that have merged are seldom the best fit.
func (in *Instance) mayFitBetter(start []float64, r solvers.Result) bool {
	guessed := slices.Min(start) != slices.Max(start) && slices.ContainsFunc(start, func(x float64) bool { return x != 0 && math.Abs(x) != 1 })
	if !in.fit || len(start) > mostScanned || guessed && r.Undetermined == nil || len(in.formula.Linear()) == len(start) {
		return false
	}
	// Nothing fits better than exactly, which is to six digits of the response.
	const exact = 1e-12
	return r.Undetermined != nil && !(in.unexplained(in.residuals(r.X)) <= exact) || in.fitsPoorly(r.X) || in.aliased(r.X)
}

func (in *Instance) aliased(x []float64) bool {
	if !in.fit {
		return false
	}
	test := in.formula.Aliased(in.Problem.Residuals.Count)
	return test != nil && test(x)
}

func (in *Instance) residuals(x []float64) []float64 {
	residuals := make([]float64, in.Problem.Residuals.Count)
	in.Problem.Residuals.Eval(x, residuals)
	return residuals
}

// fitsPoorly reports whether the residuals at x look more like data than like noise.
func (in *Instance) fitsPoorly(x []float64) bool {
	if !in.fit || in.Problem.Residuals.Count <= len(x) {
		return false
	}
	residuals := in.residuals(x)
	unexplained := in.unexplained(residuals)
	// Neighbours' products sum to about 0 in noise, give or take 1/√rows of the squares.
	serial := panel.Dot(residuals[1:], residuals[:len(residuals)-1]) / panel.Dot(residuals, residuals)
	return unexplained > 0.25 || unexplained > 1e-3 && serial > max(0.4, 1.5/math.Sqrt(float64(len(residuals))))
}

// unexplained returns the share of the response's variance that the residuals have.
func (in *Instance) unexplained(residuals []float64) (share float64) {
	if response := in.formula.Response(); len(response) == len(residuals) && centredDot(response, response) > 0 {
		return panel.Dot(residuals, residuals) / centredDot(response, response)
	}
	// Otherwise the response is not known, but near a least-squares fit that share is its squared correlation with the residuals.
	for _, column := range in.formula.Tables() {
		if len(column) == len(residuals) {
			both := centredDot(residuals, column)
			share = fmath.Max(both/centredDot(residuals, residuals)*both/centredDot(column, column), share)
		}
	}
	return share
}

// centredDot returns the product of u and v, each less its mean.
func centredDot(u, v []float64) (sum float64) {
	var meanU, meanV float64
	for j := range u {
		meanU, meanV = meanU+u[j]/float64(len(u)), meanV+v[j]/float64(len(v))
	}
	for j := range u {
		sum += float64((u[j] - meanU) * (v[j] - meanV))
	}
	return sum
}
