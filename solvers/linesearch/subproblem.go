package linesearch

import (
	"context"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/rowsum"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Outer is a method that waits for the solver of its subproblems.
type Outer struct {
	method Method
	traits solvers.Traits
	values solvers.Values
}

// Nested is New for a method whose formulas call subsolve.
func Nested(method Method, traits solvers.Traits, values solvers.Values) Outer {
	return Outer{method, traits, values}
}

// Around returns the solver, given what the inner one's constructor returned.
func (o Outer) Around(inner solvers.Solver, err error) (solvers.Solver, error) {
	if err != nil {
		return nil, err
	}
	solver, err := New(o.method, o.traits, o.values)
	if err == nil {
		d := solver.(*descent)
		d.work.Subproblems = NewSubproblems(inner, &d.work)
	}
	return solver, err
}

// Subproblems has an inner solver work on the model g·(z − x) + ½(z − x)ᵀB(z − x) + term(z), at a Work's X.
type Subproblems struct {
	inner solvers.Solver
	outer *Work
	// rows is set if f's Hessian is that of a linear model.
	rows *solvers.RowSum
	ctx  context.Context
	// caps counts the inner solver's while loops that their cap has ended.
	caps int

	problem   solvers.Problem
	quadratic solvers.Quadratic
	// B is matrix if that has cells, and otherwise the Hessian plus the quadratic's Shift.
	matrix linalg.Square
	// bentAt is the point at which the quadratic's Bends were taken.
	move, bentAt []float64
}

// NewSubproblems returns those of a method that works in w, whose Oracle gives the Hessian.
func NewSubproblems(inner solvers.Solver, w *Work) *Subproblems {
	s := &Subproblems{inner: inner, outer: w, ctx: context.Background()}
	s.problem = solvers.Problem{Eval: s.evaluate, Hessian: s.hessian, HessianProduct: s.times, Quadratic: &s.quadratic}
	return s
}

// OnHessian writes to z where the inner solver gets in so many iterations from a point, with B = Hessian + shift·I.
func (s *Subproblems) OnHessian(shift float64, from []float64, iterations float64, z []float64) {
	s.matrix, s.quadratic.Rows, s.quadratic.Shift = linalg.Square{}, s.rows, shift
	if s.rows != nil && !slices.Equal(s.bentAt, s.outer.X) {
		bends := s.quadratic.Bends
		if s.rows.A.Sparse() {
			bends = store.Resize(bends, len(vector.Window{}))
		}
		bends = store.Resize(bends, s.rows.A.Rows)
		rowsum.Rows{RowSum: s.rows}.Scores(bends, s.outer.X)
		for j, b := range s.rows.B {
			bends[j] = s.rows.Bend(bends[j], b)
		}
		s.bentAt, s.quadratic.Bends = append(s.bentAt[:0], s.outer.X...), bends
	}
	s.solve(from, iterations, z)
}

// On is OnHessian for any B. It takes the symmetric part.
func (s *Subproblems) On(b linalg.Square, from []float64, iterations float64, z []float64) {
	b.Symmetrise()
	s.matrix, s.quadratic.Rows, s.quadratic.Shift = b, nil, 0
	s.solve(from, iterations, z)
}

func (s *Subproblems) solve(from []float64, iterations float64, z []float64) {
	s.problem.SetTerm(s.outer.Term.Term)
	settings := solvers.Defaults()
	settings.Tol, settings.MaxIter, settings.Reuse = 0, int(min(fmath.Max(iterations, 0), math.MaxInt32)), true
	// Each step has draws of its own, and a repeated call gives a repeated answer.
	settings.Seed = s.outer.Draws.Seed + uint64(s.outer.K)<<53
	r, err := s.inner.Solve(s.ctx, &s.problem, from, settings)
	if err != nil {
		vector.Fill(z, math.NaN())
		return
	}
	copy(z, r.X)
	s.caps += r.Caps
}

func (s *Subproblems) evaluate(z, g []float64) float64 {
	w := s.outer
	s.move = append(s.move[:0], z...)
	vector.Axpy(s.move, w.X, -1)
	clear(g)
	if !slices.Equal(z, w.X) {
		s.times(z, s.move, g)
	}
	value := vector.Dot(s.move, w.G) + float64(vector.Dot(s.move, g)/2)
	vector.Axpy(g, w.G, 1)
	return value
}

func (s *Subproblems) times(_, v, product []float64) {
	if s.matrix.Cells != nil {
		s.matrix.Multiply(v, product)
		return
	}
	s.outer.Oracle.HessianTimes(v, product)
	vector.Axpy(product, v, s.quadratic.Shift)
}

func (s *Subproblems) hessian(z, cells []float64) {
	b := s.matrix
	if b.Cells == nil {
		b = s.outer.Oracle.Hessian()
	}
	copy(cells, b.Cells)
	for i := range z {
		cells[i*len(z)+i] += s.quadratic.Shift
	}
}
