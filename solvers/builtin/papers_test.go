package builtin

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers"
)

// valley is the chained Rosenbrock function in n unknowns, as its first count residuals.
func valley(n, count int) *solvers.Problem {
	return &solvers.Problem{
		Residuals: &solvers.Residuals{
			Count: count,
			Eval: func(x, r []float64) {
				for j := range r {
					if i := j % (n - 1); j == i {
						r[j] = 10 * (x[i+1] - x[i]*x[i])
					} else {
						r[j] = 1 - x[i]
					}
				}
			},
			Jacobian: func(x []float64, columns [][]float64) {
				for _, column := range columns {
					clear(column)
				}
				for j := range count {
					if i := j % (n - 1); j == i {
						columns[i][j], columns[i+1][j] = -20*x[i], 10
					} else {
						columns[i][j] = -1
					}
				}
			},
		},
		HessianProduct: func(x, v, product []float64) {
			clear(product)
			for i := range n - 1 {
				product[i] += (1200*x[i]*x[i]-400*x[i+1]+2)*v[i] - 400*x[i]*v[i+1]
				product[i+1] += 200*v[i+1] - 400*x[i]*v[i]
			}
		},
	}
}

// testdata/papers.py works out the expected iterates.
func TestFirstStepsAreThePapers(t *testing.T) {
	text, err := os.ReadFile("testdata/papers.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var c struct {
			Solver   string
			Set      map[string]any
			Iterates [][]float64
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil || len(c.Iterates) < 5 {
			t.Fatal(line, err)
		}
		const n = 5
		p := valley(n, 2*n-2)
		switch c.Solver {
		case "spg", "lbfgs-box", "trust-box":
			p.Lower, p.Upper = slices.Repeat([]float64{-1}, n), slices.Repeat([]float64{0.9}, n)
		case "broyden-root", "newton-root":
			p = &solvers.Problem{Residuals: valley(n, n).Residuals, Equation: true}
		}
		for k, want := range c.Iterates {
			got := stepsFrom(t, []float64{-1.2, 1, 0.4, 1.5, -0.3}, c.Solver, c.Set, p, k+1).X
			if !(floats.Distance(got, want, math.Inf(1)) < 1e-8) {
				t.Errorf("%s %v, iterate %d: got %v, want %v", c.Solver, c.Set, k+1, got, want)
				break
			}
		}
	}
}
