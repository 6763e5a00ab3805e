package linalg

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

func TestSystemsAgreeWithGonum(t *testing.T) {
	random := fmath.NewRand(1)
	for _, n := range []int{1, 2, 3, 7, 17, 18, 50} {
		s, b, got := NewSystem(60), make([]float64, n), make([]float64, n)
		s.Clear(n)
		for i := range s.Cells {
			s.Cells[i], b[i%n] = fmath.If(i%11 == 4 && n > 3, 0, random.Normal()), random.Normal()
		}
		original := Over(n, append([]float64{}, s.Cells...))
		a := mat.NewDense(n, n, original.Cells)
		s.Factorise()
		for _, c := range []struct {
			matrix mat.Matrix
			square Square
			solve  func(b, x []float64)
		}{{a, original, s.Solve}, {a.T(), original.T(), s.SolveTransposed}} {
			var want mat.VecDense
			if err := want.SolveVec(c.matrix, mat.NewVecDense(n, b)); err != nil {
				t.Fatal(err)
			}
			if c.solve(b, got); !floats.EqualApprox(got, want.RawVector().Data, 1e-9) {
				t.Errorf("n = %d: the solution is %v, want %v", n, got, want.RawVector().Data)
			}
			if c.square.Multiply(want.RawVector().Data, got); !floats.EqualApprox(got, b, 1e-9) {
				t.Errorf("n = %d: the product is %v, want %v", n, got, b)
			}
		}
	}
}

func TestASingularSystemGivesNaN(t *testing.T) {
	s, x := NewSystem(2), make([]float64, 2)
	s.AddOuter(1, []float64{1, 2}, []float64{3, 1})
	s.Factorise()
	if s.Solve([]float64{1, 1}, x); !floats.HasNaN(x[:1]) || !floats.HasNaN(x[1:]) {
		t.Error(x)
	}
}
