package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

func TestSolve(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		matrix, want []float64
		definite     float64
	}{
		"positive definite": {[]float64{2, 1, 1, 3}, []float64{1, 2}, 1},
		"unsymmetric":       {[]float64{2, 0, 2, 3}, []float64{1, 2}, 1},
		"indefinite":        {[]float64{2, 3, 3, 1}, []float64{17. / 7, -2. / 7}, 0},
		"singular":          {[]float64{1, 1, 1, 1}, []float64{nan, nan}, 0},
		"not finite":        {[]float64{nan, 1, 1, 1}, []float64{nan, nan}, 0},
	} {
		s, x := NewSystem(2), make([]float64, 2)
		s.Add(1, Over(2, c.matrix))
		s.FactoriseSymmetric()
		s.Solve([]float64{4, 7}, x)
		if s.Definite() != c.definite || !floats.EqualApprox(x, c.want, 1e-14) && !floats.Same(x, c.want) {
			t.Errorf("%s: got %v with Definite = %v, want %v and %v", name, x, s.Definite(), c.want, c.definite)
		}
	}
}

// The sizes lie on both sides of the one at which gonum takes over.
func TestSolutionsSatisfyTheirSystems(t *testing.T) {
	random := fmath.NewRand(1)
	for _, n := range []int{0, 1, 2, 3, 7, small, small + 1, 50} {
		for _, symmetric := range []bool{false, true} {
			s, b, x, back := NewSystem(60), make([]float64, n), make([]float64, n), make([]float64, n)
			s.Clear(n)
			for i := range s.Cells {
				s.Cells[i], b[i%n] = random.Normal(), random.Normal()
			}
			if symmetric {
				s.Symmetrise()
				s.AddIdentity(float64(3 * n))
			}
			s.Factorise()
			s.Solve(b, x)
			if s.Multiply(x, back); !floats.EqualApprox(back, b, 1e-10) {
				t.Errorf("n = %d: A·x is %v, want %v", n, back, b)
			}
			least := s.LeastEigenvalue()
			if s.LeastEigenvector(x); symmetric && n > 0 {
				if s.Multiply(x, back); !floats.EqualApprox(back, floats.ScaleTo(x, least, x), 1e-10) || s.Definite() != 1 {
					t.Errorf("n = %d: A·v is %v, want %v", n, back, x)
				}
			}
			s.SolveTransposed(b, x)
			if s.T().Multiply(x, back); !floats.EqualApprox(back, b, 1e-10) {
				t.Errorf("n = %d: A'·x is %v, want %v", n, back, b)
			}
		}
	}
}
