package bench_test

import (
	"context"
	"fmt"
	"log"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// A Go objective and a Go solver of your own, beside a generated solver and gonum's.
func ExampleLab_Run() {
	square := func(x, g []float64) float64 {
		g[0] = 2 * x[0]
		return x[0] * x[0]
	}
	lab := &bench.Lab{
		Problems: map[string]*problems.Instance{
			"square": {Problem: &solvers.Problem{Eval: square}, Start: []float64{1}, Minima: []float64{0}},
		},
		Contestants: map[string]bench.Contestant{"halver": bench.Solver(new(halver))},
	}
	suite := new(bench.Suite)
	suite.Select([]string{"square"}, []string{"halver", "lbfgs", "gonum-lbfgs"})

	file, err := lab.Run(context.Background(), suite, bench.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range file.Rows {
		fmt.Println(row.Solver, row.Status, row.Samples[results.Iterations][0])
	}
	// Output:
	// halver solved 10
	// lbfgs solved 1
	// gonum-lbfgs solved 1
}
