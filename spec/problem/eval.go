package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// Bound is a problem with its size and data settled.
type Bound struct {
	*Spec
	// Lower and Upper are nil where the spec has none.
	Start, Lower, Upper []float64
	// Count is the number of residuals.
	Count int
	// Minima are the known values of f at local minima, least first.
	Minima []float64

	scalars map[string]float64
	arrays  map[string][]float64
	outside *formula.Error // an index or a range that was out of bounds
	budget  int            // the terms that sums may yet take
}

// maxConstantTerms bounds the interpreted work of Bind, beyond a few passes over the unknowns and rows.
const maxConstantTerms = 1 << 24

// Bind settles the size, and the content of each of s.Tables. It proves that
// no index can leave its array, whatever the unknowns are.
func (s *Spec) Bind(n, rows int, tables [][]float64) (*Bound, error) {
	if err := s.Size.Check(n); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	b := &Bound{Spec: s, Start: make([]float64, n), scalars: map[string]float64{N: float64(n), Rows: float64(rows)}}
	b.arrays, b.budget = map[string][]float64{X: b.Start}, maxConstantTerms+8*(n+rows)
	for i, t := range s.Tables {
		b.arrays[t.Name] = tables[i]
	}
	if err := b.prove(); err != nil {
		return nil, err
	}
	if err := b.place(); err != nil {
		return nil, err
	}
	if s.Residuals != nil {
		b.Count = int(b.eval(count(s.Residuals)))
	}
	if s.Equation && s.Residuals != nil && b.Count != n && b.outside == nil {
		return nil, formula.Errorf(s.Pos, "there are %d equations in %d unknowns", b.Count, n).
			WithCure("a system needs as many of each; for the least sum of squares, write residuals")
	}
	for _, e := range slices.Concat(s.minima[0], s.minima[n]) {
		b.Minima = append(b.Minima, b.eval(e))
	}
	slices.Sort(b.Minima)
	if b.outside != nil {
		return nil, b.outside
	}
	return b, nil
}

// Value evaluates the objective, or an equation's h, as it is written. It is
// slow, and serves to check compiled code.
func (b *Bound) Value(x []float64) float64 {
	b.arrays[X], b.budget = x, math.MaxInt
	for _, v := range b.Values {
		b.scalars[v.Target.Name] = b.eval(v.Value)
	}
	return b.eval(b.Objective)
}

func (b *Bound) eval(e *formula.Expr) float64 {
	switch e.Op {
	case formula.Name:
		return b.scalars[e.Name]
	case formula.Index:
		i := b.eval(e.Args[0])
		if err := b.checkIndex(e, span{i, i}); err != nil {
			b.outside = err
			return math.NaN()
		}
		return b.arrays[e.Name][int(i)-1]
	case formula.Over:
		return b.evalOver(e)
	case formula.Cases:
		if b.eval(e.Args[0]) != 0 {
			return b.eval(e.Args[1])
		}
		return b.eval(e.Args[2])
	case formula.And, formula.Or:
		if first := b.eval(e.Args[0]); (first != 0) == (e.Op == formula.Or) {
			return first
		}
		return b.eval(e.Args[1])
	}
	var values [2]float64
	for i, a := range e.Args {
		values[i] = b.eval(a)
	}
	v, _ := formula.Arithmetic(e, values[:len(e.Args)]...)
	return v
}

func (b *Bound) evalOver(e *formula.Expr) float64 {
	from, to := b.eval(e.Args[0]), b.eval(e.Args[1])
	if err := checkRange(e, span{from, to}); err != nil {
		b.outside = err
		return math.NaN()
	}
	if b.budget -= int(max(to-from+1, 0)); b.budget < 0 {
		b.outside = formula.Errorf(e.Pos, "the start, minima and constants take too many terms to compute")
		return math.NaN()
	}
	outer, nested := b.scalars[e.Var]
	sum, product := 0.0, 1.0
	for i := from; i <= to && b.budget >= 0; i++ {
		b.scalars[e.Var] = i
		term := b.eval(e.Args[2])
		sum, product = sum+term, product*term
	}
	if b.scalars[e.Var] = outer; !nested {
		delete(b.scalars, e.Var)
	}
	if e.Name == "prod" {
		return product
	}
	return sum
}
