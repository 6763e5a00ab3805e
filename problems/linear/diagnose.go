package linear

import (
	"math"

	"github.com/optbench/optbench/solvers"
)

// Definite reports whether p's Hessian at x is safely positive definite,
// whatever the units of the coordinates. It is not when columns are collinear.
func Definite(p *solvers.Problem, x []float64) bool {
	const leastShare = 1e-10 // of a diagonal entry, that earlier rows leave unexplained
	n := len(x)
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

// Separates reports whether x shows that m has no minimum: there is no penalty,
// x puts every row in its class, and the loss falls however far x is stretched.
func (m Model) Separates(x []float64) bool {
	if m.Loss.Response != Classes || m.L1+m.L2 > 0 {
		return false
	}
	for j, b := range m.B {
		z := 0.0
		m.eachCell(j, func(i int, a float64) { z += float64(a * x[i]) })
		if !(z*b > 0) {
			return false
		}
	}
	const far = 30 // a margin at which an exponential tail has not yet underflowed
	return math.Max(m.Loss.Slope(far, 1), -m.Loss.Slope(-far, -1)) < 0
}
