// Package ir is the compiler's one intermediate representation: typed
// expressions, and statements that loop and branch. Every kind of spec is lowered
// to it, and packages golang and assembly translate it operation for operation,
// which is why their results agree bit for bit.
package ir

// The packages that generated code imports.
const (
	Module      = "github.com/optbench/optbench"
	Solvers     = Module + "/solvers"
	LineSearch  = Solvers + "/linesearch"
	Stochastic  = Solvers + "/stochastic"
	Coordinates = Solvers + "/coordinates"
	Elementary  = Solvers + "/rt/elementary"
	Fmath       = Solvers + "/rt/fmath"
	Linalg      = Solvers + "/rt/linalg"
	Factors     = Solvers + "/rt/symmetric"
	Panel       = Solvers + "/rt/panel"
	Simd        = Solvers + "/rt/simd"
	Store       = Solvers + "/rt/store"
)

// Type is a Go type: a named one, a slice or array of Elem, or a pointer to it.
// Types are compared by identity, so two may have one spelling and differ in use.
type Type struct {
	Package, Name string
	Elem          *Type
	Len           int
	Pointer       bool
}

// Named returns a package's type. An empty package is the one being written, or Go's own.
func Named(pkg, name string) *Type { return &Type{Package: pkg, Name: name} }

// SliceOf returns []elem.
func SliceOf(elem *Type) *Type { return &Type{Elem: elem} }

// ArrayOf returns [length]elem.
func ArrayOf(length int, elem *Type) *Type { return &Type{Elem: elem, Len: length} }

// PointerTo returns *elem.
func PointerTo(elem *Type) *Type { return &Type{Elem: elem, Pointer: true} }

// The types that passes tell apart.
var (
	Number = Named("", "float64")
	Truth  = Named("", "bool")
	Int    = Named("", "int")
	Words  = Named("", "string")

	Vector   = SliceOf(Number) // n numbers
	Long     = SliceOf(Number) // a number for each residual
	View     = SliceOf(Number) // a Vector that the oracle lends
	LongView = SliceOf(Number) // a Long that it lends
	Numbers  = SliceOf(Number) // a number for each slot of the history
	Vectors  = SliceOf(Vector) // a vector for each slot

	Square     = Named(Linalg, "Square") // n×n
	SlotSquare = Named(Linalg, "Square") // with a row and a column for each slot
	LentSquare = Named(Linalg, "Square") // the oracle's
	Products   = Named(Linalg, "Products")
	Operator   = Named("", "operator") // a matrix that only the oracle can multiply by

	Oracle     = Named(LineSearch, "Oracle")
	Term       = Named(Solvers, "Term")
	Draws      = Named(Solvers, "Draws")
	Parameters = Named(Solvers, "Values")
	Symmetric  = Named(Store, "Symmetric")
	Ring       = Named(Store, "Ring")
	Subset     = Named(Store, "Subset")
	Gram       = Named(Panel, "Gram")
)
