// Package fromgonum lets any solver take a problem that was written for gonum's
// optimize package. It stands apart so that other programs need not link gonum.
package fromgonum

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/optbench/optbench/solvers"
)

// Problem adapts p's Func, Grad and, if it is set, Hess. For its Status, see Observer.
func Problem(p optimize.Problem) (*solvers.Problem, error) {
	if p.Func == nil || p.Grad == nil {
		return nil, errors.New("the problem needs Func and Grad; gonum's fd.Gradient can estimate a gradient")
	}
	adapted := &solvers.Problem{Value: p.Func, Gradient: func(x, g []float64) { p.Grad(g, x) }}
	if p.Hess == nil {
		return adapted, nil
	}
	var view mat.SymDense
	adapted.Hessian = func(x, h []float64) {
		n := len(x)
		clear(h)
		view.SetRawSymmetric(blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: h})
		p.Hess(&view, x)
		for i := range n {
			for k := range i {
				h[i*n+k] = h[k*n+i]
			}
		}
	}
	return adapted, nil
}

// Observer returns a Settings.Observer that asks p's Status at each iterate, and
// ends the solve with an error unless that is NotTerminated.
func Observer(p optimize.Problem) func(*solvers.Iterate) error {
	if p.Status == nil {
		return nil
	}
	return func(*solvers.Iterate) error {
		status, err := p.Status()
		if err == nil && status != optimize.NotTerminated {
			return fmt.Errorf("the problem ended the solve: %v", status)
		}
		return err
	}
}
