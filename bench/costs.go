package bench

import (
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers"
)

// tally counts a solve's calls of the objective by kind. The commonest, Eval, goes
// unwatched so that it is no slower: it is whatever else the contestant counted.
type tally struct {
	values, gradients, hessians, products, jacobians int
	// n is the number of unknowns.
	n int
}

// watch returns p with callbacks that count in t.
func (t *tally) watch(p solvers.Problem) *solvers.Problem {
	return p.Watched(solvers.Watcher{Calls: solvers.AllCalls &^ solvers.EvalCalls &^ solvers.CurvatureCalls, After: func(call solvers.Calls, _, _ []float64, _ float64) {
		switch call {
		case solvers.GradientCalls:
			t.gradients++
		case solvers.HessianCalls:
			t.hessians++
		case solvers.JacobianCalls:
			t.jacobians++
		case solvers.ProductCalls:
			t.products++
		default:
			t.values++
		}
	}})
}

func (t *tally) reset() {
	if t != nil {
		*t = tally{n: t.n}
	}
}

// charge is what the matrices and their products cost in evaluations: n for a whole one, as differences would, and 1 for a product.
func (t *tally) charge() int {
	if t == nil {
		return 0
	}
	return t.n*(t.hessians+t.jacobians) + t.products
}

// record adds the counts of a solve to its sample.
func (t *tally) record(sample results.Sample, a Answer) {
	sample[results.Gradients] = float64(max(a.Evaluations-t.values, 0) + t.gradients)
	sample[results.Restarts] = float64(a.Restarts)
	if t.charge() > 0 {
		sample[results.Hessians], sample[results.Products], sample[results.Jacobians] = float64(t.hessians), float64(t.products), float64(t.jacobians)
		sample[results.Charged] = float64(a.Evaluations + t.charge())
	}
}
