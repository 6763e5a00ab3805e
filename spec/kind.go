package spec

import "github.com/optbench/optbench/spec/formula"

// kind is a kind of spec, with the parts of the language that make sense in it.
type kind struct {
	noun     string
	features feature
	// naming is the cure for an unknown name.
	naming string
}

type feature uint8

const (
	arrays        feature = 1 << iota // whole vectors and matrices
	denseMatrices                     // any name may hold a matrix, whatever it costs
	means                             // averages over the rows
	indices                           // x[i] and sum(i = 1..n, …), in names that the caller resolves
	history                           // for, remember and on, and vectors of other lengths than n
	positions                         // v[j], sorting and the like
)

func (k kind) allows(f feature) bool { return k.features&f == f }

var (
	solverKind      = kind{"this kind of solver", arrays | history | positions, "assign it first, or declare it under params or state"}
	mixtureKind     = kind{"an EM spec", arrays | denseMatrices | means, "assign it first, or declare it under params or component"}
	penaltyKind     = kind{"a penalty", arrays | positions, "assign it first, or declare it under params"}
	coordinatesKind = kind{"a coordinate's step", 0, "assign it first, or declare it under params or state"}
	lossKind        = kind{"a loss", 0, "a loss reads the row's score z, its response b, and the names under define"}
	labelsKind      = kind{"a loss", arrays, "a loss reads the row's scores z, the vector b that is 1 for its class and 0 for the others, and the names under define"}
	problemKind     = kind{"a problem", indices, ""}
)

// CheckProblemFormula returns a number-valued formula of a problem with its
// functions expanded. taken says which names stand for values.
func CheckProblemFormula(e *formula.Expr, defined formula.Definitions, taken func(string) bool) (checked *formula.Expr, err error) {
	defer formula.Catch(&err)
	c := newChecker(problemKind)
	c.defined = defined
	checked = c.expand(e)
	for _, e := range formula.Nodes(checked) {
		if e.Op == formula.Call && taken(e.Name) {
			c.reserve(fixed, formula.Scalar, "", e.Name)
		}
	}
	c.number(checked)
	return checked, nil
}

// number checks that e is a scalar.
func (c *checker) number(e *formula.Expr) {
	c.shape(e)
	elementwise(e, e)
}
