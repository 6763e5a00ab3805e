package precondition

import (
	"math"

	"github.com/optbench/optbench/internal/columns"
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// factor is the metric of the whole Hessian, by Cholesky's factorisation.
type factor struct{ definite.Cholesky }

// fits reports whether a factor of n rows, with its spare room, is no larger than the data or than 8 MiB.
func fits(o *objective.Objective, n int) bool {
	return n <= max(o.Cells, 1<<20)/n
}

// factorWork is that of renew, or +Inf if there is no room.
func factorWork(o *objective.Objective) float64 {
	n := o.Unknowns() / o.Width()
	if !fits(o, n) {
		return math.Inf(1)
	}
	return o.GramWork(columns.All(n)) + definite.FactorWork(n)
}

// renew takes the rows' bends.
func (f *factor) renew(o *objective.Objective, w []float64) {
	all := columns.All(o.Unknowns() / o.Width())
	f.clear(len(all))
	o.Gram(f.Cells(), definite.Packed, all, w)
	for _, i := range all {
		_, l2 := o.Penalties(i * o.Width())
		f.Row(i)[i] += float64(2 * l2)
	}
	f.factorise(len(all), 1)
}

func (f *factor) clear(n int) {
	f.Allocate(n)
	clear(f.Cells())
	f.Size = 0
}

// factorise adds a ridge of the size of its own rounding, which keeps a singular matrix definite. empty stands in for a diagonal entry of 0.
func (f *factor) factorise(n int, empty float64) {
	ridge := 1 + float64(float64(n+64)*vector.Eps)
	for i := range n {
		cell := &f.Row(i)[i]
		*cell = fmath.If(*cell > 0, *cell*ridge, empty)
	}
	f.Extend(n)
}

func (f *factor) forward(u []float64) { f.Backward(u) }

func (f *factor) backward(g []float64) { f.Forward(g) }
