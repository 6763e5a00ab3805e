// Package losstest holds compiled losses to their specs, in every storage, and specs to their claims.
// A pass shows that the code computes the spec's formulas, not that they are
// the loss that its author meant.
package losstest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Shipped checks every shipped loss.
func Shipped() error {
	var faults []error
	for _, name := range spec.LossNames() {
		s, err := spec.LoadLoss(name)
		if err == nil {
			err = Check(losses.Find(name), s)
			for _, claim := range Claims(s, 0) {
				err = errors.Join(err, claim.Fault)
			}
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// Check compares l's functions and kernels with the spec's formulas. It then
// compares the value, gradient and Hessian of a model in dense, sparse and
// all-ones storage with literal sums of those formulas.
func Check(l *linear.Loss, s *spec.Loss) error {
	if l == nil || l.Hash != s.Hash || l.Code != s.Code {
		return fmt.Errorf("loss %s: the code was not generated from this spec", s.Name)
	}
	err := Compare(compiledValue(l), s)
	if err != nil {
		return fmt.Errorf("loss %s: %w", l.Name, err)
	}
	random := fmath.NewRand(1)
	if s.Totals != nil {
		return checkLabels(l, s, random)
	}
	err = errors.Join(checkRows(l, s, random), checkConjugate(l, s))
	for _, ones := range []bool{false, true} {
		dense, sparse := Matrices(random, 101, 23, ones)
		for _, a := range []*solvers.Matrix{dense, sparse} {
			m := linear.Model{A: a, B: Responses(random, l.Response, a.Rows), Loss: l, L2: 0.3, Intercept: true}
			if fault := checkModel(m, dense, s, random); fault != nil {
				err = errors.Join(err, fmt.Errorf("sparse %v, all ones %v: %w", a.Sparse(), ones, fault))
			}
		}
	}
	if err != nil {
		return fmt.Errorf("loss %s: %w", l.Name, err)
	}
	return nil
}

// Matrices returns one random matrix in both storages. Its columns range from
// empty to nearly full.
func Matrices(random *fmath.Rand, rows, cols int, ones bool) (dense, sparse *solvers.Matrix) {
	dense = &solvers.Matrix{Rows: rows, Cols: cols, Dense: make([]float64, rows*cols)}
	sparse = &solvers.Matrix{Rows: rows, Cols: cols, Start: []int{0}}
	for j := range rows {
		for i := range cols {
			if random.IntN(cols*cols) >= i*i {
				continue
			}
			cell := 1.0
			if !ones {
				cell = random.Normal()
				sparse.Value = append(sparse.Value, cell)
			}
			dense.Dense[j*cols+i], sparse.Index = cell, append(sparse.Index, int32(i))
		}
		sparse.Start = append(sparse.Start, len(sparse.Index))
	}
	return dense, sparse
}

// Responses returns random responses of the given kind.
func Responses(random *fmath.Rand, kind linear.Response, rows int) []float64 {
	b := make([]float64, rows)
	for j := range b {
		switch kind {
		case linear.Classes:
			b[j] = float64(2*random.IntN(2) - 1)
		case linear.Counts:
			b[j] = float64(random.IntN(6))
		default:
			b[j] = 2 * random.Normal()
		}
	}
	return b
}

func checkRows(l *linear.Loss, s *spec.Loss, random *fmath.Rand) error {
	z := []float64{0, 1e-9, -1e-9, 30, -30, 1000, -1000}
	for range 30 {
		z = append(z, 3*random.Normal())
	}
	b, slope, bend := Responses(random, l.Response, len(z)), make([]float64, len(z)), make([]float64, len(z))
	l.Sum(z, b, slope)
	l.Bends(z, b, bend)
	const weight, offset = 2, 0.5
	for j := range z {
		want := []float64{interpret(s.Value, z[j], b[j]), interpret(s.Slope, z[j], b[j]), interpret(s.Bend, z[j], b[j])}
		functions := []float64{l.Value(z[j], b[j]), l.Slope(z[j], b[j]), l.Bend(z[j], b[j])}
		kernels := []float64{l.Sum(z[j:j+1], b[j:j+1], make([]float64, 1)), slope[j], bend[j]}
		weighted := []float64{0, 0}
		weighted[0] = l.WeightedSum(z[j:j+1], b[j:j+1], []float64{weight}, []float64{offset}, weighted[1:])
		if want := []float64{weight * interpret(s.Value, z[j]+offset, b[j]), weight * interpret(s.Slope, z[j]+offset, b[j])}; !slices.EqualFunc(weighted, want, near) {
			return fmt.Errorf("value and slope with a weight and an offset at z = %v, b = %v: the kernel gives %v, want %v", z[j], b[j], weighted, want)
		}
		if !slices.EqualFunc(functions, want, near) || !slices.EqualFunc(kernels, want, near) {
			return fmt.Errorf("value, slope and bend at z = %v, b = %v: the functions give %v and the kernels %v, want %v", z[j], b[j], functions, kernels, want)
		}
	}
	return nil
}

func checkModel(m linear.Model, dense *solvers.Matrix, s *spec.Loss, random *fmath.Rand) error {
	p, err := m.Problem()
	if err != nil {
		return err
	}
	n := m.Unknowns()
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(random.IntN(3)) * random.Normal() / 8
	}
	// Each of these holds f, then the gradient, then the Hessian.
	got, want := make([]float64, 1+n+n*n), make([]float64, 1+n+n*n)
	got[0] = p.Eval(x, got[1:1+n])
	p.Hessian(x, got[1+n:])
	for j, b := range m.B {
		row, z := append(slices.Clone(dense.Dense[j*(n-1):][:n-1]), 1), 0.0
		for i, a := range row {
			z += a * x[i]
		}
		want[0] += interpret(s.Value, z, b)
		slope, bend := interpret(s.Slope, z, b), interpret(s.Bend, z, b)
		for i, a := range row {
			want[1+i] += slope * a
			for k, other := range row {
				want[1+n+i*n+k] += bend * a * other
			}
		}
	}
	for i, xi := range x[:n-1] {
		want[0] += m.L2 * xi * xi
		want[1+i] += 2 * m.L2 * xi
		want[1+n+i*n+i] += 2 * m.L2
	}
	for k := range got {
		if !near(got[k], want[k]) {
			return fmt.Errorf("entry %d of f, the gradient and the Hessian is %v, want %v", k, got[k], want[k])
		}
	}
	return nil
}

func near(got, want float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got/2-want/2) <= 1e-12*(1+min(math.Abs(got), math.Abs(want)))
}

// interpret evaluates a formula literally, with package math. In a conjugate, z stands for u.
func interpret(e *formula.Expr, z, b float64) float64 {
	if e.Op == formula.Name {
		return fmath.If(e.Name == "b", b, z)
	}
	args := make([]float64, len(e.Args))
	for i, a := range e.Args {
		args[i] = interpret(a, z, b)
	}
	value, _ := formula.Arithmetic(e, args...) // the loader admits nothing else
	return value
}
