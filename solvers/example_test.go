package solvers_test

import (
	"context"
	"fmt"
	"log"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/lbfgs"
	"github.com/optbench/optbench/solvers/owlqn"
)

func valley(x, g []float64) float64 {
	a, b := x[1]-x[0]*x[0], 1-x[0]
	g[0], g[1] = -400*x[0]*a-2*b, 200*a
	return 100*a*a + b*b
}

func Example() {
	solver, err := lbfgs.New(lbfgs.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	problem := &solvers.Problem{Eval: valley}
	result, err := solver.Solve(context.Background(), problem, []float64{-1.2, 1}, solvers.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.4f\n", result.Status, result.X)
	// Output: converged [1.0000 1.0000]
}

func ExampleProblem_l1() {
	params := owlqn.Defaults()
	params.Memory = 5
	solver, err := owlqn.New(params)
	if err != nil {
		log.Fatal(err)
	}
	problem := &solvers.Problem{Eval: valley, L1: 1}
	result, err := solver.Solve(context.Background(), problem, []float64{-1.2, 1}, solvers.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s F = %.4f at %.2f\n", result.Status, result.F, result.X)
	// Output: converged F = 0.8725 at [0.25 0.06]
}

func ExampleSettings_observer() {
	solver, err := lbfgs.New(lbfgs.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	settings := solvers.Defaults()
	settings.Observer = func(it *solvers.Iterate) error {
		if it.K == 3 {
			cancel()
		}
		return nil
	}
	result, err := solver.Solve(ctx, &solvers.Problem{Eval: valley}, []float64{-1.2, 1}, settings)
	fmt.Println(result.Status, result.Iterations, err)
	// Output: cancelled 3 <nil>
}
