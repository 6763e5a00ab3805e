package linear

import (
	"math"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers"
)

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
	var factor definite.Cholesky
	factor.Allocate(n)
	for k := range n {
		row := factor.Row(k)
		copy(row, h[k*n:])
		factor.Extend(k + 1)
		if !(row[k]*row[k] > leastShare*h[k*n+k]) {
			return false
		}
	}
	return true
}

// OddUnits returns the column whose cells are largest and that whose cells vary least, with the ratio of those two sizes.
// A method with one step length needs about its square in steps. The intercept counts as the last column.
// Zeros do not count, since being rare is no matter of units.
func (m Model) OddUnits() (largest, smallest int, ratio float64) {
	n := m.Unknowns() / m.Scores()
	sums, squares, counts := make([]vector.Sum, n), make([]vector.Sum, n), make([]int, n)
	for j := range m.A.Rows {
		(*objective.Model)(&m).EachCell(j, func(i int, a float64) {
			if a != 0 {
				sums[i].Add(a)
				squares[i].AddProduct(a, vector.Sum{High: a})
				counts[i]++
			}
		})
	}
	most, least := 0.0, math.Inf(1)
	for i, count := range counts {
		square, mean := squares[i].Total()/float64(count), sums[i].Total()/float64(count)
		if square > most {
			largest, most = i, square
		}
		// A constant column stands in for an intercept.
		if variance := square - float64(mean*mean); count == m.A.Rows && variance > 4*vector.Eps*square {
			square = variance
		}
		if square < least {
			smallest, least = i, square
		}
	}
	return largest, smallest, math.Sqrt(most / least)
}

// NearlyCollinear returns columns that are so nearly collinear that float64 may not reach or prove the
// optimum, or nil if it finds none. It explains a failure, and costs several Hessians.
func (m Model) NearlyCollinear() []int { return standardise.NearlyCollinear(objective.Model(m)) }
