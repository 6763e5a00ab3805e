package main

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/solvers"
)

// memory is every L-BFGS's number of pairs.
const memory = 10

// diagonal is ½Σ(aᵢxᵢ − 1)² with condition 1e4, timed without the objective. It
// is a linear model so that liblbfgs evaluates it in its own process, and every
// side's objective takes the same arrays through the cache.
func diagonal(n int) (*bench.Task, error) {
	a := &solvers.Matrix{Rows: n, Cols: n, Start: make([]int, n+1), Index: make([]int32, n), Value: make([]float64, n)}
	b := slices.Repeat([]float64{1}, n)
	for i := range n {
		a.Start[i+1], a.Index[i], a.Value[i] = i+1, int32(i), math.Pow(100, -float64(i)/float64(n-1))
	}
	eval := func(x, g []float64) (f float64) {
		for j := range n {
			k := a.Start[j]
			residual := a.Value[k]*x[a.Index[k]] - b[j]
			f, g[a.Index[k]] = f+residual*residual/2, a.Value[k]*residual
		}
		return f
	}
	squares, err := losses.Load("squares")
	in := &problems.Instance{
		Problem: &solvers.Problem{Eval: eval, Rows: &solvers.RowSum{A: a, B: b}},
		Model:   &linear.Model{A: a, B: b, Loss: squares}, Start: make([]float64, n),
	}
	return &bench.Task{Request: problems.Request{Loss: "squares"}, Instance: in, Start: in.Start, Threads: 1, Seed: 1, OwnTime: true}, err
}

func (t *track) lbfgs() error {
	return t.raceLBFGS("LBFGS", "lbfgs", "gonum-lbfgs", "liblbfgs", "lbfgspp")
}

func (t *track) bfgs() error { return t.raceBFGS("BFGS") }

func (t *track) purego() error {
	return errors.Join(t.raceLBFGS("PortableLBFGS", "lbfgs", "gonum-lbfgs"), t.raceBFGS("PortableBFGS"))
}

func (t *track) raceLBFGS(work string, names ...string) error {
	for _, size := range []struct{ n, timed int }{{1e3, 100}, {1e4, 100}, {1e5, 40}, {1e6, 15}} {
		task, err := diagonal(size.n)
		if err != nil {
			return err
		}
		var others []entrant
		if size.n == 1e6 && work == "LBFGS" {
			others = append(others, readTwice(2*memory*size.n))
		}
		// The history is full before the clock starts.
		if err := t.raceSolvers(work, strconv.Itoa(size.n), task, between(memory+1, memory+1+size.timed), names, others...); err != nil {
			return err
		}
	}
	return nil
}

func (t *track) raceBFGS(work string) error {
	for _, size := range []struct{ n, timed int }{{100, 40}, {300, 40}, {1000, 40}, {3000, 20}} {
		task, err := diagonal(size.n)
		if err != nil {
			return err
		}
		if err := t.raceSolvers(work, strconv.Itoa(size.n), task, between(3, 3+size.timed), []string{"bfgs", "gonum-bfgs"}); err != nil {
			return err
		}
	}
	return nil
}

// readTwice is the time to read n values twice, by the faster of two routines
// in assembly: a search in one stream, and a dot product of two.
func readTwice(n int) entrant {
	raw, values := bytes.Repeat([]byte{1}, 8*n), slices.Repeat([]float64{1}, n)
	search := timed("", func() error { _ = bytes.IndexByte(raw, 0); return nil })
	dot := timed("", func() error { _ = floats.Dot(values[:n/2], values[n/2:]); return nil })
	return entrant{"reading-the-history-twice", func() (float64, error) {
		one, _ := search.run()
		two, _ := dot.run()
		return 2 * min(one, two), nil
	}}
}
