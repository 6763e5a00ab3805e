// Package spec holds the shipped YAML specs, and loads and checks any spec.
// docs/language.md describes the files.
package spec

import (
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
)

// Solver is a checked solver spec with everything that it extends merged in.
// Its functions are expanded, and every expression carries its shape.
//
// A choice, a kind of search, and the constants pi, eps and inf have become
// formula.Number nodes that keep their Name for printing. Parameters, pinned
// or not, are still names.
type Solver struct {
	Name, Doc, Source string
	// Hash identifies the content, with everything that the spec extends.
	Hash string
	solvers.Traits
	Params []solvers.Param
	State  []Variable
	// Carried is the state of an EM spec's update. Its State is a component's fields.
	Carried []Variable
	History *History
	// Blocks are the driver's entry points, in the order in which it calls
	// them. They share one scope.
	Blocks     []Block
	Properties []Property
	// Inner is the spec that subsolve runs, with the parameters InnerValues.
	Inner       *Solver
	InnerValues solvers.Values
	// Rounds is the cap on each while loop: a number or a parameter.
	Rounds *formula.Expr
	// Assumes lists what the spec takes for granted of a problem.
	Assumes []string
	// Claims are the traits that its own file claims.
	Claims []Claim
	// Notes name what the spec says to no effect.
	Notes []string
	// LooksBack says that f_old is the line-search driver's, and no name of the spec's own.
	LooksBack bool
	// ReadsL2 says the same of the rows driver's l2, and Supplied lists which of j, l1, lower and upper are the coordinates driver's.
	ReadsL2  bool
	Supplied []string
	// For EM, Sparse asks for compressed rows, and Latent says that the
	// formulas handle missing cells.
	Sparse, Latent bool

	parent func() (*Solver, error)
}

// Variable is a piece of state, kept from one iteration to the next.
type Variable struct {
	Name, Doc string
	// Shape is Scalar, Vector or Matrix. A matrix is symmetric unless General is set.
	Shape   formula.Shape
	General bool
	// PerRow marks a scalar that the rows driver keeps for each row, or the coordinates driver for each coordinate.
	PerRow bool
	// Shared marks a field that all the components of a mixture have in common.
	Shared bool
	// Diagonal, unless it is nil, is the condition on the choices under which
	// a matrix of a mixture's component keeps only its diagonal.
	Diagonal *formula.Expr
	Pos      formula.Pos
}

// History is a bounded queue of entries, which remember appends to.
type History struct {
	// Keep names the integer parameter that bounds the queue.
	Keep             string
	Vectors, Scalars []string
}

// Block is the statements behind one of a driver's entry points.
type Block struct {
	Name string
	Body []*formula.Stmt
}

// Block returns the statements of the named block.
func (s *Solver) Block(name string) []*formula.Stmt {
	for _, b := range s.Blocks {
		if b.Name == name {
			return b.Body
		}
	}
	return nil
}

// Param returns the parameter of that name.
func (s *Solver) Param(name string) (solvers.Param, bool) {
	if i := slices.IndexFunc(s.Params, func(p solvers.Param) bool { return p.Name == name }); i >= 0 {
		return s.Params[i], true
	}
	return solvers.Param{}, false
}

// PerRow names the state that is kept for each row.
func (s *Solver) PerRow() (names []string) {
	for _, v := range s.State {
		if v.PerRow {
			names = append(names, v.Name)
		}
	}
	return names
}

// Reads reports whether the formulas or the properties mention any of the names, or call them.
func (s *Solver) Reads(names ...string) bool {
	reads := func(e *formula.Expr) bool {
		return slices.ContainsFunc(formula.Nodes(e), func(e *formula.Expr) bool { return slices.Contains(names, e.Name) })
	}
	for _, b := range s.Blocks {
		if slices.ContainsFunc(formula.Statements(b.Body...), func(s *formula.Stmt) bool { return reads(s.Value) }) {
			return true
		}
	}
	return slices.ContainsFunc(s.Properties, func(p Property) bool { return reads(p.Claim) })
}

// ProbesValuesOnly reports whether a line-search spec that calls value is spared the gradient at that point.
func (s *Solver) ProbesValuesOnly() bool {
	return s.Driver == solvers.LineSearchDriver && !s.Reads("gradient")
}

// Assumptions are the words that may stand under assumes.
var Assumptions = []string{"convex", "strongly-convex", "quadratic", "well-scaled", "finite", "bounded", "l2"}
