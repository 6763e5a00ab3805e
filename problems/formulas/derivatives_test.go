package formulas_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/problems/formulas"
	_ "github.com/optbench/optbench/problems/formulas/internal/examples"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/problem"
)

// slopeMatches compares a derivative with central differences of f in
// coordinate i, at whichever step suits them best.
func slopeMatches(got, scale float64, x []float64, i int, f func([]float64) float64) bool {
	z := slices.Clone(x)
	at := func(step float64) float64 { z[i] = x[i] + step; return f(z) }
	for h := 0.1; h > 1e-13; h /= 10 {
		want := (8*(at(h)-at(-h)) - (at(2*h) - at(-2*h))) / (12 * h)
		if math.Abs(got-want) <= 1e-7*math.Abs(want)+1e-9*scale+1e-14 {
			return true
		}
	}
	return false
}

func checkDerivatives(t *testing.T, p *solvers.Problem, x []float64) {
	t.Helper()
	n := len(x)
	g, h, scratch := make([]float64, n), make([]float64, n*n), make([]float64, n)
	p.Eval(x, g)
	p.Hessian(x, h)
	for i := range n {
		if !p.Equation && !slopeMatches(g[i], floats.Norm(g, 2), x, i, p.Value) {
			t.Errorf("at %v, g[%d] = %v is not the slope of f", x, i, g[i])
		}
		for j := range n {
			if !slopeMatches(h[i*n+j], floats.Norm(h, 2), x, j, func(z []float64) float64 { p.Eval(z, scratch); return scratch[i] }) {
				t.Errorf("at %v, h[%d][%d] = %v is not the slope of g", x, i, j, h[i*n+j])
			}
		}
	}
	if allocs := testing.AllocsPerRun(2, func() { p.Eval(x, g); p.Hessian(x, h) }); allocs != 0 {
		t.Errorf("an evaluation allocates %v times", allocs)
	}
	if !p.Equation {
		checkProduct(t, "the Hessian", mat.NewDense(n, n, h), x, p.HessianProduct)
	}
	if r := p.Residuals; r != nil {
		values, columns := make([]float64, r.Count), mat.NewDense(n, r.Count, nil)
		var rows [][]float64
		for i := range n {
			rows = append(rows, columns.RawRowView(i))
		}
		r.Eval(x, values)
		r.Jacobian(x, rows)
		for i, column := range rows {
			if got := 2 * floats.Dot(column, values); math.Abs(got-g[i]) > 1e-11*floats.Norm(column, 2)*floats.Norm(values, 2)+1e-12*math.Abs(g[i]) {
				t.Errorf("at %v, (2·J'·r)[%d] = %v, but g[%[2]d] = %[4]v", x, i, got, g[i])
			}
		}
		if got, want := floats.Dot(values, values), p.Value(x); !near(got, want, 1e-11) {
			t.Errorf("at %v, the squares sum to %v, but f = %v", x, got, want)
		}
		checkProduct(t, "the Jacobian", columns.T(), x, r.Product)
		checkProduct(t, "its transpose", columns, x, r.TransposedProduct)
	}
}

// checkProduct holds a product that forms no matrix to the matrix.
func checkProduct(t *testing.T, name string, a mat.Matrix, x []float64, multiply func(x, v, product []float64)) {
	t.Helper()
	if multiply == nil { // a problem with few unknowns has only the matrix
		return
	}
	rows, cols := a.Dims()
	v, got := make([]float64, cols), slices.Repeat([]float64{7}, rows)
	for i := range v {
		v[i] = math.Sin(float64(3*i + 1))
	}
	var want mat.VecDense
	want.MulVec(a, mat.NewVecDense(cols, v))
	if multiply(x, v, got); !(floats.Distance(got, want.RawVector().Data, 2) <= 1e-11*mat.Norm(a, 2)) {
		t.Errorf("at %v, the product with %s is %v, want %v", x, name, got, want.RawVector().Data)
	}
}

// checkSpec holds compiled code to the literal evaluator and to finite
// differences, at the start and near it, at the least size and a larger one.
func checkSpec(t *testing.T, s *problem.Spec) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range slices.Compact([]int{s.Size.Min, min(s.Size.Min+6*s.Size.Multiple, s.Size.Max)}) {
		in, err := formulas.Open(s, n, "")
		if err != nil {
			t.Fatal(err)
		}
		var tables [][]float64
		for _, table := range s.Tables {
			tables = append(tables, table.Values)
		}
		literal, err := s.Bind(n, 0, tables)
		if err != nil {
			t.Fatal(err)
		}
		x, g := slices.Clone(in.Start), make([]float64, n)
		for range 2 {
			got, want := in.Problem.Eval(x, g), literal.Value(x)
			if s.Equation {
				got = g[0]
			} else if value := in.Problem.Value(x); value != got {
				t.Errorf("at %v, Value gives %v and Eval %v", x, value, got)
			}
			if !near(got, want, 1e-11) {
				t.Errorf("at %v, the code gives %v and the formula %v", x, got, want)
			}
			checkDerivatives(t, in.Problem, x)
			for i := range x {
				x[i] += 0.1 * random.NormFloat64() * (math.Abs(x[i]) + 0.1)
			}
		}
	}
}

func TestShippedCode(t *testing.T) {
	for _, s := range problem.Shipped() {
		t.Run(s.Name, func(t *testing.T) { checkSpec(t, s) })
	}
}

// A gradient that looped over a shared sum once for each term would not finish.
func TestWorkFollowsTheTerms(t *testing.T) {
	const n = 1_000_000
	g := make([]float64, n)
	for _, name := range []string{"trigonometric", "brown-almost-linear", "linear-rank1", "broyden-tridiagonal", "quadratic-rotated"} {
		in := open(t, name, n)
		if f := in.Problem.Eval(in.Start, g); !(f > 0) || floats.HasNaN(g) {
			t.Errorf("%s: f = %v, and the gradient's norm is %v", name, f, floats.Norm(g, 2))
		}
	}
	in := open(t, "rosenbrock", n)
	if f := in.Problem.Eval(in.Start, g); !near(f, 24.2*n/2, 1e-9) || !near(g[n-1], -88, 1e-14) {
		t.Errorf("rosenbrock: f = %v and the last slope is %v, want %v and -88", f, g[n-1], 24.2*n/2)
	}
}
