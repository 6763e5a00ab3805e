package linear

import "github.com/optbench/optbench/solvers"

// Definite reports whether p's Hessian at x is safely positive definite,
// whatever the units of the coordinates. It is not when columns are collinear.
func Definite(p *solvers.Problem, x []float64) bool {
	const leastShare = 1e-10 // of a diagonal entry, that earlier rows leave unexplained
	n := len(x)
	if s := p.Standardised; s != nil {
		u := make([]float64, n)
		s.Convert(u, x)
		p, x = s.Problem, u
	}
	h := make([]float64, n*n)
	p.Hessian(x, h)
	var factor cholesky
	factor.allocate(n)
	for k := range n {
		row := factor.row(k)
		copy(row, h[k*n:])
		if factor.extend(k + 1); !(row[k]*row[k] > leastShare*h[k*n+k]) {
			return false
		}
	}
	return true
}
