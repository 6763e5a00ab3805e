package main

import (
	_ "embed" // for the script
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

//go:embed dense.py
var denseScript string

// denseCase is some work on a matrix of n columns. own does it, and returns its seconds and a figure that
// the rival's must equal to within a relative tolerance.
type denseCase struct {
	work, instance, rival string
	n                     int
	cells                 []float64
	tolerance             float64
	own                   func() (seconds, check float64, err error)
}

// raceDense races each size's cases against dense.py. Both sides read their thread's processor time.
func (t *track) raceDense(sizes []int, cases func(n int) []denseCase) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	python, err := t.startScript(denseScript)
	if err != nil {
		return err
	}
	t.notes.Solver(&results.Solver{Name: "scipy and openblas", Version: python.line(), BLAS: python.line()})
	for _, n := range sizes {
		for _, c := range cases(n) {
			if err == nil {
				err = t.raceCase(python, c)
			}
		}
	}
	return errors.Join(err, python.end())
}

func (t *track) raceCase(python *script, c denseCase) error {
	path := filepath.Join(t.scratch, "matrix")
	raw, _ := binary.Append(nil, binary.NativeEndian, c.cells) // their size is fixed
	_, want, err := c.own()
	if err = errors.Join(err, os.WriteFile(path, raw, 0o600)); err != nil {
		return err
	}
	own := entrant{ours, func() (float64, error) {
		seconds, _, err := c.own()
		return seconds, err
	}}
	return t.race(c.work, c.instance, own, entrant{c.rival, func() (seconds float64, err error) {
		var got float64
		err = python.ask(fmt.Sprint(c.work, " ", c.n, " ", path), &seconds, &got)
		if err == nil && !(math.Abs(got/want-1) <= c.tolerance) {
			err = fmt.Errorf("it gave %v, and optbench %v", got, want)
		}
		return seconds, err
	}})
}

func normals(count int) []float64 {
	random, cells := fmath.NewRand(1), make([]float64, count)
	for i := range cells {
		cells[i] = random.Normal()
	}
	return cells
}

// shifted returns a random symmetric matrix whose eigenvalues lie within about 1 of shift.
func shifted(n int, shift float64) []float64 {
	q := normals(n * n)
	floats.Scale(0.5/math.Sqrt(float64(n)), q)
	for i := range n {
		for j := range i {
			q[j*n+i] = q[i*n+j]
		}
		q[i*n+i] += shift
	}
	return q
}

var denseSizes = []int{200, 500, 1000, 2000}

func (t *track) dense() error { return t.raceDense(denseSizes, denseCases) }

func denseCases(n int) []denseCase {
	const rows = 2000
	var gram definite.Gram
	a, q, ones := normals(rows*n), shifted(n, 2), slices.Repeat([]float64{1}, n*n)
	columns, h, spare := mat.DenseCopyOf(mat.NewDense(rows, n, a).T()), make([]float64, n*n), make([]float64, definite.Spare(n))
	on := func(start []float64, work func()) func() (float64, float64, error) {
		return func() (float64, float64, error) {
			copy(h, start)
			began := threadSeconds()
			work()
			return threadSeconds() - began, mat.Trace(mat.NewDense(n, n, h)), nil
		}
	}
	return []denseCase{
		{"Gram", strconv.Itoa(n), "openblas", n, a, 1e-12, on(ones, func() { gram.AddColumns(h, n, n, rows, columns.RawRowView, nil) })},
		{"Cholesky", strconv.Itoa(n), "openblas", n, q, 1e-12, on(q, func() { definite.Factorise(h, n, spare) })},
	}
}

// newton's tolerances allow for SciPy's trust region, which solves each step more loosely than ours.
func (t *track) newton() error {
	return t.raceDense([]int{500, 1000, 2000}, func(n int) []denseCase {
		convex, saddle, size := shifted(n, 2), shifted(n, 0), strconv.Itoa(n)
		return []denseCase{
			{"Newton", size, "scipy", n, convex, 1e-9, t.steps("newton", n, convex, 10)},
			{"TrustExact", size + "-convex", "scipy", n, convex, 0.2, t.steps("trust-exact", n, convex, 0)},
			{"TrustExact", size + "-indefinite", "scipy", n, saddle, 0.2, t.steps("trust-exact", n, saddle, 0)},
		}
	})
}

// steps times a solver's first iterations on x'Qx/2 + Σ(x⁴/4 − x), without that function's own time. Its figure is the last value.
func (t *track) steps(name string, n int, q []float64, start float64) func() (float64, float64, error) {
	const count = 5 // as in dense.py
	var spent float64
	stopped := func(began float64) { spent += threadSeconds() - began }
	problem := &solvers.Problem{
		Eval: func(x, g []float64) (f float64) {
			defer stopped(threadSeconds())
			for i, v := range x {
				image := floats.Dot(q[i*n:][:n], x)
				f, g[i] = f+v*(image/2+v*v*v/4-1), image+v*v*v-1
			}
			return f
		},
		Hessian: func(x, h []float64) {
			defer stopped(threadSeconds())
			copy(h, q)
			for i, v := range x {
				h[i*n+i] += 3 * v * v
			}
		},
	}
	var solver solvers.Solver
	algorithm, err := registry.Solver(name)
	if err == nil {
		solver, err = algorithm.New(nil)
	}
	return func() (float64, float64, error) {
		if err != nil {
			return 0, 0, err
		}
		began := threadSeconds() - spent
		result, err := solver.Solve(t.ctx, problem, slices.Repeat([]float64{start}, n), solvers.Settings{MaxIter: count})
		if err == nil && result.Iterations != count {
			err = fmt.Errorf("it took %d iterations (%s)", result.Iterations, result.Status)
		}
		return (threadSeconds() - spent - began) / count, result.F, err
	}
}
