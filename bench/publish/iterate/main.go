// Command iterate takes a few iterations of lbfgs, bfgs or em, for an emulator to count their instructions.
// It calls mark before and after the ones to be counted.
package main

import (
	"context"
	"flag"
	"log"
	"math"
	"runtime"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/bfgs"
	"github.com/optbench/optbench/solvers/em"
	"github.com/optbench/optbench/solvers/lbfgs"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// The first thread does all the work.
func init() { runtime.LockOSThread() }

//go:noinline
func mark() {}

func main() {
	name, n := flag.String("solver", "", "the solver"), flag.Int("n", 0, "the unknowns, or a mixture's columns")
	from, to := flag.Int("from", 0, "the first marked iterate"), flag.Int("to", 0, "the last")
	flag.Parse()
	solver, err := map[string]*solvers.Algorithm{"lbfgs": lbfgs.Algorithm, "bfgs": bfgs.Algorithm, "em": em.Algorithm}[*name].New(nil)
	if err != nil {
		log.Fatal(err)
	}
	problem, start := quadratic(*n), make([]float64, *n)
	if *name == "em" {
		problem, start = mixture(*n)
	}
	_, err = solver.Solve(context.Background(), problem, start, solvers.Settings{MaxIter: *to, Threads: 1, Observer: func(at *solvers.Iterate) error {
		if at.K == *from || at.K == *to {
			mark()
		}
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
}

// quadratic is diagonal, with a condition number of 1e4.
func quadratic(n int) *solvers.Problem {
	a := make([]float64, n)
	for i := range a {
		a[i] = math.Pow(100, -float64(i)/float64(n-1))
	}
	return &solvers.Problem{Eval: func(x, g []float64) (f float64) {
		for i, v := range x {
			residual := a[i]*v - 1
			f, g[i] = f+residual*residual/2, a[i]*residual
		}
		return f
	}}
}

// mixture has two clusters that overlap. It comes with a start, since seeding one is slow in the emulator.
func mixture(cols int) (*solvers.Problem, []float64) {
	const rows, components = 992, 2
	random, a := fmath.NewRand(1), &solvers.Matrix{Rows: rows, Cols: cols}
	for i := range rows * cols {
		a.Dense = append(a.Dense, random.Normal()+fmath.If(i%(2*cols) == 0, 2, 0))
	}
	identity := make([]float64, cols*cols)
	for i := range cols {
		identity[i*cols+i] = 1
	}
	start := slices.Concat([]float64{0.5, 0.5}, a.Dense[:components*cols], identity, identity)
	return &solvers.Problem{Mixture: &solvers.Mixture{Data: a, Components: components}}, start
}
