package fromgonum_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/optimize/functions"

	"github.com/optbench/optbench/problems/fromgonum"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/newton"
)

var wood = functions.Wood{}

func Example() {
	problem, err := fromgonum.Problem(optimize.Problem{Func: wood.Func, Grad: wood.Grad, Hess: wood.Hess})
	if err != nil {
		log.Fatal(err)
	}
	solver, err := newton.New(newton.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	result, err := solver.Solve(context.Background(), problem, []float64{-3, -1, -3, -1}, solvers.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.4f\n", result.Status, result.X)
	// Output: converged [1.0000 1.0000 1.0000 1.0000]
}

func TestHessianIsWholeAndFresh(t *testing.T) {
	p, _ := fromgonum.Problem(optimize.Problem{Func: wood.Func, Grad: wood.Grad, Hess: func(h *mat.SymDense, _ []float64) { h.SetSym(1, 0, 2) }})
	h := []float64{9, 9, 9, 9}
	if p.Hessian(make([]float64, 2), h); !slices.Equal(h, []float64{0, 2, 2, 0}) {
		t.Errorf("got %v", h)
	}
}

func TestGradientIsNeeded(t *testing.T) {
	if _, err := fromgonum.Problem(optimize.Problem{Func: wood.Func}); err == nil {
		t.Error("a problem with no gradient was taken")
	}
}

func TestStatusEndsTheSolve(t *testing.T) {
	for status, ends := range map[optimize.Status]bool{optimize.NotTerminated: false, optimize.RuntimeLimit: true} {
		observer := fromgonum.Observer(optimize.Problem{Status: func() (optimize.Status, error) { return status, nil }})
		if err := observer(nil); (err != nil) != ends {
			t.Errorf("%v: got %v", status, err)
		}
	}
}
