package losstest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// checkLabels is Check for a loss with a score for each class. It compares the value with the formula as it is
// written, and the derivatives with differences, so it owes nothing to the compiler's own.
func checkLabels(l *linear.Loss, s *spec.Loss, random *fmath.Rand) error {
	const rows, cols = 23, 5
	for _, classes := range []int{2, 5} {
		dense, sparse := Matrices(random, rows, cols, classes == 2)
		m := linear.Model{Loss: l, Classes: classes, L2: 0.3, Intercept: true}
		for j := range rows {
			m.B, m.Weights = append(m.B, float64(j%classes)), append(m.Weights, float64(1+random.IntN(3)))
		}
		for _, m.A = range []*solvers.Matrix{dense, sparse} {
			if err := checkLabelledModel(m, dense, s, random); err != nil {
				return fmt.Errorf("loss %s: sparse %v, %d classes: %w", l.Name, m.A.Sparse(), classes, err)
			}
		}
	}
	return nil
}

func checkLabelledModel(m linear.Model, dense *solvers.Matrix, s *spec.Loss, random *fmath.Rand) error {
	p, err := m.Problem()
	if err != nil {
		return err
	}
	n := m.Unknowns()
	x, v := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i], v[i] = random.Normal()/2, random.Normal()
	}
	literal := func(x []float64) float64 {
		penalised := x[:dense.Cols*m.Classes]
		f := m.L2 * floats.Dot(penalised, penalised)
		for j, label := range m.B {
			_, row := dense.Row(j)
			z := slices.Clone(x[len(penalised):])
			for i, coefficient := range penalised {
				z[i%m.Classes] += row[i/m.Classes] * coefficient
			}
			f += m.Weights[j] * interpretElement(s.Formula, z, int(label), 0)
		}
		return f
	}
	g, h, product, differences := make([]float64, n), make([]float64, n*n), make([]float64, n), mat.NewDense(n, n, nil)
	fd.Jacobian(differences, func(g, x []float64) { p.Eval(x, g) }, x, &fd.JacobianSettings{Formula: fd.Central})
	f := p.Eval(x, g)
	p.Hessian(x, h)
	p.HessianProduct(x, v, product)
	var byHessian mat.VecDense
	byHessian.MulVec(mat.NewDense(n, n, h), mat.NewVecDense(n, v))
	agree := func(got, want []float64) bool {
		return floats.Distance(got, want, math.Inf(1)) <= 1e-6*(1+floats.Norm(want, math.Inf(1)))
	}
	switch {
	case !near(f, literal(x)):
		return fmt.Errorf("f is %v, want %v", f, literal(x))
	case !agree(g, fd.Gradient(nil, literal, x, &fd.Settings{Formula: fd.Central})):
		return errors.New("the gradient disagrees with differences of the formula")
	case !agree(h, differences.RawMatrix().Data):
		return errors.New("the Hessian disagrees with differences of the gradient")
	case !agree(product, byHessian.RawVector().Data):
		return errors.New("a product with the Hessian disagrees with the Hessian")
	}
	return nil
}

// interpretElement evaluates element k of a formula literally, for a row of the given class.
func interpretElement(e *formula.Expr, z []float64, label, k int) float64 {
	elements := func(e *formula.Expr) []float64 {
		all := make([]float64, len(z))
		for k := range all {
			all[k] = interpretElement(e, z, label, k)
		}
		return all
	}
	switch {
	case e.Op == formula.Name:
		return fmath.If(e.Name == "z", z[k], fmath.If(k == label, 1, 0))
	case e.Op == formula.Transpose:
		return interpretElement(e.Args[0], z, label, k)
	case e.Op == formula.Mul && e.Args[0].Shape == formula.Row && e.Args[1].Shape == formula.Vector:
		return floats.Dot(elements(e.Args[0]), elements(e.Args[1]))
	case e.Op == formula.Call && e.Function() == nil:
		return reductions[e.Name](elements(e.Args[0]))
	}
	// The loader admits nothing else.
	value, _ := formula.Arithmetic(e, formula.Map(e.Args, func(a *formula.Expr) float64 { return interpretElement(a, z, label, k) })...)
	return value
}

var reductions = map[string]func([]float64) float64{
	"sum": floats.Sum, "max": floats.Max, "min": floats.Min, "norm": func(v []float64) float64 { return floats.Norm(v, 2) },
}
