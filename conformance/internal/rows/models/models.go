// Package models makes small linear models for checking rows and coordinates solvers. Their
// losses and sums are plain loops, which share nothing with generated code.
package models

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/cells"
	"github.com/optbench/optbench/conformance/internal/recipe"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Case is a model and a start. Its methods that return a Case leave it unchanged.
type Case struct {
	// Name is a recipe in Book.
	Name     string
	A        [][]float64
	B, Start []float64
	L1, L2   float64
	// Constant is added to f.
	Constant  float64
	Logistic  bool
	Intercept bool
	Sparse    bool
	// Whole hides the rows, and leaves a plain function.
	Whole bool

	stretched bool
	// box holds a lower and an upper bound. It, penalty and optimum may be nil.
	box       []float64
	penalty   *solvers.Penalty
	optimum   *float64
	quadratic string
}

// Book holds the steps of every Case's name.
var Book = recipe.Book[Case]{
	"ridge": Squares, "logistic": Case.Classes, "intercept": Case.Offset, "negative": Case.Negative, "sparse": Case.Stored,
	"ones": Case.Ones, "stretched": Case.Stretched, "solved": Case.Solved, "l1": Case.With, "plain": Case.Plain,
	"within": Case.Within, "penalty": Case.Under, "known": Case.Known, "no-intercept": Case.Homogeneous, "quadratic": Case.Quadratic,
}

func (c Case) step(name string, args ...any) Case {
	c.Name = recipe.Add(c.Name, name, args...)
	return c
}

// Squares returns a ridge regression whose rows have perRow non-zeros, and a length near 1.
func Squares(seed uint64, rows, cols, perRow int) Case {
	r := fmath.NewRand(seed)
	c := Case{Name: recipe.Add("", "ridge", seed, rows, cols, perRow), L2: 0.02 * float64(rows)}
	truth := make([]float64, cols)
	for i := range truth {
		truth[i], c.Start = 2*r.Normal(), append(c.Start, r.Normal())
	}
	for range rows {
		row := make([]float64, cols)
		for i := range perRow {
			row[i] = r.Normal() / math.Sqrt(float64(perRow))
		}
		r.Shuffle(cols, func(i, k int) { row[i], row[k] = row[k], row[i] })
		c.A, c.B = append(c.A, row), append(c.B, floats.Dot(row, truth)+0.3*r.Normal())
	}
	return c
}

// Classes returns the logistic regression on the signs of c's responses.
func (c Case) Classes() Case {
	c.B, c.Logistic = slices.Clone(c.B), true
	for j, b := range c.B {
		c.B[j] = math.Copysign(1, b)
	}
	return c.step("logistic")
}

// Offset adds an intercept.
func (c Case) Offset() Case {
	c.Start, c.Intercept = append(slices.Clone(c.Start), 0.7), true
	return c.step("intercept")
}

// Homogeneous takes the intercept away again.
func (c Case) Homogeneous() Case {
	c.Start, c.Intercept = c.Start[:len(c.A[0])], false
	return c.step("no-intercept")
}

// Plain returns c as a function with no rows.
func (c Case) Plain() Case {
	c.Whole = true
	return c.step("plain")
}

// Negative lowers f below 0, as a likelihood's may be.
func (c Case) Negative() Case {
	c.Constant = -100
	return c.step("negative")
}

// Solved makes the start and every response 0.
func (c Case) Solved() Case {
	c.B, c.Start = make([]float64, len(c.B)), make([]float64, len(c.Start))
	return c.step("solved")
}

// Stored returns c with sparse or dense storage.
func (c Case) Stored(sparse bool) Case {
	c.Sparse = sparse
	return c.step("sparse", sparse)
}

// Ones makes every non-zero 1.
func (c Case) Ones() Case { return c.step("ones").changed(func(int, float64) float64 { return 1 }) }

// Stretched multiplies the columns by factors from 1 to most.
func (c Case) Stretched(most float64) Case {
	c.stretched = true
	return c.step("stretched", most).changed(func(i int, a float64) float64 { return a * math.Pow(most, float64(i)/float64(len(c.A[0])-1)) })
}

func (c Case) changed(cell func(column int, a float64) float64) Case {
	c.A = slices.Clone(c.A)
	for j, row := range c.A {
		c.A[j] = slices.Clone(row)
		for i, a := range row {
			if a != 0 {
				c.A[j][i] = cell(i, a)
			}
		}
	}
	return c
}

// Meets reports whether the case defies none of the assumptions. Every one is strongly convex and finite.
func (c Case) Meets(assumptions []string) bool {
	defies := c.Logistic && slices.Contains(assumptions, "quadratic") || c.stretched && slices.Contains(assumptions, "well-scaled")
	return !defies
}

// Fulfils is Meets for a case as it stands, which can no longer be given the term that is assumed.
func (c Case) Fulfils(assumptions []string) bool {
	return c.Meets(assumptions) && (c.L2 > 0 && !c.Intercept || !slices.Contains(assumptions, "l2")) &&
		(c.term().Compact() || !slices.Contains(assumptions, "bounded"))
}

// loss returns one row's loss, and its first two derivatives.
func (c Case) loss(z, b float64) (value, slope, bend float64) {
	if !c.Logistic {
		return (z - b) * (z - b) / 2, z - b, 1
	}
	wrong := 1 / (1 + math.Exp(b*z))
	return max(-b*z, 0) + math.Log1p(math.Exp(-math.Abs(z))), -b * wrong, wrong * (1 - wrong)
}

// Eval returns f(x), and writes its gradient to g.
func (c Case) Eval(x, g []float64) float64 {
	cols := len(c.A[0])
	clear(g)
	floats.AddScaled(g[:cols], 2*c.L2, x[:cols])
	f := c.Constant + c.L2*floats.Dot(x[:cols], x[:cols])
	for j, row := range c.A {
		value, slope, _ := c.loss(floats.Dot(row, x[:cols])+floats.Sum(x[cols:]), c.B[j])
		floats.AddScaled(g[:cols], slope, row)
		floats.AddConst(slope, g[cols:])
		f += value
	}
	return f
}

// Problem returns c as a solver takes it.
func (c Case) Problem() *solvers.Problem {
	p := &solvers.Problem{Eval: c.Eval, Optimum: c.optimum}
	p.SetTerm(c.term())
	if c.Whole {
		return p
	}
	a := cells.Matrix(c.A, c.Sparse)
	if !slices.ContainsFunc(a.Value, func(v float64) bool { return v != 1 }) {
		a.Value = nil
	}
	p.Rows = &solvers.RowSum{
		A: a, B: c.B, Intercept: c.Intercept, L2: c.L2, Conjugate: c.conjugate,
		Slope: func(z, b float64) float64 { _, slope, _ := c.loss(z, b); return slope },
		Bend:  func(z, b float64) float64 { _, _, bend := c.loss(z, b); return bend },
		Loss:  func(z, b float64) float64 { value, _, _ := c.loss(z, b); return value },
	}
	c.declareQuadratic(p)
	return p
}
