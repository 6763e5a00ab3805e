package formulas_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/problems/formulas"
	"github.com/optbench/optbench/spec/problem"
)

// The sizes leave a short block, a few terms over, and none. The literal evaluator knows nothing of blocks.
func TestLongSumsAgreeWithTheirFormulas(t *testing.T) {
	// It works out a shared sum afresh for each term, so the others would take it minutes.
	local := []string{"blocks", "broyden-banded", "broyden-tridiagonal", "discrete-boundary", "extended-powell", "penalty1", "quadratic", "rosenbrock"}
	for _, s := range append(problem.Shipped(), load(t, "testdata/blocks.yaml")) {
		for _, n := range []int{68, 1028, 2048} {
			if s.Size.Check(n) == nil && !s.Equation && (n < 100 || slices.Contains(local, s.Name)) {
				checkLong(t, s, n)
			}
		}
	}
}

func checkLong(t *testing.T, s *problem.Spec, n int) {
	in, err := formulas.Open(s, n, "")
	if err != nil {
		t.Fatal(err)
	}
	literal, _ := s.Bind(n, 0, in.Tables()) // Open has done the same
	random, p := rand.New(rand.NewPCG(uint64(n), 1)), in.Problem
	x, v, g, product := in.Start, make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range x {
		x[i], v[i] = x[i]*(1+0.01*random.NormFloat64()), 1e-6*random.NormFloat64()*(math.Abs(x[i])+0.1)
	}
	ahead, behind := floats.AddTo(make([]float64, n), x, v), floats.SubTo(make([]float64, n), x, v)
	agree := func(what string, got, want, scale float64) {
		if !(math.Abs(got-want) <= scale) {
			t.Errorf("%s, n = %d: %s is %v, want %v", s.Name, n, what, got, want)
		}
	}
	f := p.Eval(x, g)
	agree("f", f, literal.Value(x), 1e-9*math.Abs(f))
	agree("Value", p.Value(x), f, 0)
	slope := floats.Norm(g, 2) * floats.Norm(v, 2) / math.Sqrt(float64(n))
	agree("the slope", floats.Dot(g, v), (literal.Value(ahead)-literal.Value(behind))/2, 1e-3*slope)

	p.HessianProduct(x, v, product)
	after, before := make([]float64, n), make([]float64, n)
	p.Eval(ahead, after)
	p.Eval(behind, before)
	floats.ScaleTo(after, 0.5, floats.SubTo(after, after, before))
	agree("the product's error", floats.Distance(product, after, 2), 0, 1e-3*floats.Norm(after, 2))

	if r := p.Residuals; r != nil {
		residuals, image := make([]float64, r.Count), make([]float64, r.Count)
		r.Eval(x, residuals)
		r.Product(x, v, image)
		r.TransposedProduct(x, residuals, product)
		agree("the sum of squares", floats.Dot(residuals, residuals), f, 1e-9*f)
		agree("2·r·J·v", 2*floats.Dot(residuals, image), floats.Dot(g, v), 1e-7*slope)
		agree("2·v·J'·r", 2*floats.Dot(product, v), floats.Dot(g, v), 1e-7*slope)
	}
	agree("the allocations", testing.AllocsPerRun(1, func() { p.Eval(x, g) }), 0, 0)
}

func TestOnlyResidualsOfOneRowEachComeInBlocks(t *testing.T) {
	for residuals, want := range map[string]bool{
		"y - a*t":                                       true,
		"[{for i = 1..rows: 'y[i] - a*t[i]'}]":          true,
		"y - sum(k = 1..3, a*t^k)":                      true,
		"[{for i = 1..rows: 'y[i] - a*i'}]":             false,
		"[{for i = 2..rows: 'y[i] - a*y[i - 1]'}]":      false,
		"(y - a*t)/rows":                                false,
		"'y - a*t - y[1]'":                              false,
		"'y - a*sum(j = 1..rows, t[j])'":                false,
		"[y - a*t, a]":                                  false,
		"[{for i = 1..rows: ['y[i] - a', 't[i] - a']}]": false,
	} {
		s, err := problem.Parse("p.yaml", []byte("unknowns: a\nstart: 0\ncolumns: [t, y]\nresiduals: "+residuals))
		if err != nil {
			t.Fatal(err)
		}
		if s.RowByRow() != want {
			t.Errorf("%s: want %t", residuals, want)
		}
	}
}
