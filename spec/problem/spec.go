// Package problem reads problems that are written as formulas, and evaluates
// them literally. docs/problems.md describes the files.
package problem

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/optbench/optbench/spec/formula"
)

// The names that loaded formulas use for what the problem supplies. No spec can spell them.
const (
	X    = "_x"    // the vector of unknowns
	N    = "_n"    // its length
	Rows = "_rows" // the number of rows of data
	row  = "_row"  // the row that a column's bare name refers to
)

// MaxSize is the most unknowns that a problem may have.
const MaxSize = 100_000_000

// Spec is a checked problem. Its formulas are scalar, call only built-in
// functions, and have whole numbers as indices and as the ends of ranges.
type Spec struct {
	Name, Doc, Source string
	// Hash identifies the file's content. Code identifies only the part that is compiled.
	Hash, Code string

	Size Size
	// Unknowns names the coordinates, if the spec does.
	Unknowns []string

	// HasData says that the problem needs a data file. Data is the one that the spec names, if any.
	HasData bool
	Data    string
	Tables  []Table

	// Values are assigned in order, before Objective is evaluated.
	Values []*formula.Stmt
	// Objective is f, or the h of one equation.
	Objective *formula.Expr
	// Residuals is set when Objective is the sum of their squares. It is a List of formulas, and of Overs named Each.
	Residuals *formula.Expr
	// Equation says that h, or else every residual, must be 0.
	Equation bool
	// Pos is where the file states the objective.
	Pos formula.Pos

	// undeclared is the first name that was taken for a column though the spec says nothing of data.
	undeclared *formula.Error

	start, lower, upper []*formula.Expr
	minima              map[int][]*formula.Expr // by size; those under 0 hold at any size
}

// Table is an array that formulas index: a list in the spec, or the data's column under Header.
type Table struct {
	Name, Header string
	Values       []float64
	pos          formula.Pos
}

// LacksData is the error for a problem that has data, when no file is given.
func (s *Spec) LacksData() error {
	if s.undeclared != nil {
		return s.undeclared
	}
	return fmt.Errorf(`the problem %s needs a data file: give --data, or "data" in its spec`, s.Name)
}

// Blame adds to an error from reading the data the place that asks for the column it names, if any.
func (s *Spec) Blame(err error) error {
	for _, t := range s.Tables {
		if t.Header != "" && strings.Contains(err.Error(), "no column is named "+strconv.Quote(t.Header)) {
			cure := cmp.Or(formula.DidYouMean(t.Name, s.Unknowns), `add it to "unknowns", or map it to a header under "columns"`)
			return formula.Errorf(t.pos, "%s is neither an unknown nor a column: %v", t.Name, err).WithCure(cure)
		}
	}
	return err
}

// Size says how many unknowns a problem may have.
type Size struct {
	Default, Min, Max, Multiple int
}

// Check returns an error unless n is allowed.
func (s Size) Check(n int) error {
	if n < s.Min || n > s.Max || n%s.Multiple != 0 {
		return fmt.Errorf("the size must be %v, not %d", s, n)
	}
	return nil
}

func (s Size) String() string {
	text := fmt.Sprintf("from %d to %d", s.Min, s.Max)
	switch {
	case s.Min == s.Max:
		return fmt.Sprint(s.Min)
	case s.Multiple > 1:
		return fmt.Sprintf("a multiple of %d %s", s.Multiple, text)
	}
	return text
}

// isWhole reports whether e's form alone makes it a whole number. counters holds the names that are.
func isWhole(e *formula.Expr, counters map[string]bool) bool {
	switch op := e.Op; {
	case op == formula.Number:
		return e.Value == math.Trunc(e.Value) && math.Abs(e.Value) <= math.MaxInt32
	case op == formula.Name:
		return e.Name == N || e.Name == Rows || counters[e.Name]
	case op == formula.Call && e.Name == "floor":
		return true
	case op == formula.Add, op == formula.Sub, op == formula.Mul, op == formula.Neg,
		op == formula.Call && (e.Name == "min" || e.Name == "max"):
		return isWhole(e.Args[0], counters) && isWhole(e.Args[len(e.Args)-1], counters)
	}
	return false
}
