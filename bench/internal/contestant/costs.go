package contestant

import (
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers"
)

// Tally counts a solve's calls of the objective by kind. The commonest, Eval, goes
// unwatched so that it is no slower: it is whatever else the contestant counted.
type Tally struct {
	values, gradients, hessians, products, jacobians int
	// n is the number of unknowns.
	n int
}

// Count makes the task's callbacks count their calls.
func Count(task *Task) *Tally {
	t := &Tally{n: len(task.Start)}
	task.Instance, task.tally = new(*task.Instance), t
	task.Instance.Problem = t.watch(task.Instance.Problem)
	return t
}

func (t *Tally) watch(p *solvers.Problem) *solvers.Problem {
	if t == nil {
		return p
	}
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

// Reset starts the count of another solve.
func (t *Tally) Reset() { *t = Tally{n: t.n} }

// Charge is what the matrices and their products cost in evaluations: n for a whole one, as differences would, and 1 for a product.
func (t *Tally) Charge() int {
	if t == nil {
		return 0
	}
	return t.n*(t.hessians+t.jacobians) + t.products
}

// Record adds the counts of a solve to its sample.
func (t *Tally) Record(sample results.Sample, a Answer) {
	sample[results.Gradients] = float64(max(a.Evaluations-t.values, 0) + t.gradients)
	sample[results.Restarts] = float64(a.Restarts)
	if t.Charge() > 0 {
		sample[results.Hessians], sample[results.Products], sample[results.Jacobians] = float64(t.hessians), float64(t.products), float64(t.jacobians)
		sample[results.Charged] = float64(a.Evaluations + t.Charge())
	}
}
