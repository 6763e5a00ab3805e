package array

import (
	"strconv"
	"strings"

	"github.com/optbench/optbench/gen/kernel"
)

// Program is the compiled form of a spec's blocks.
type Program struct {
	Driver Driver
	// Bodies holds the statements of each of the driver's entries.
	Bodies map[string][]*Stmt
	// Classes says how each variable is stored.
	Classes map[string]Class
	// Ranks is the most outer products that one assignment adds to each matrix.
	Ranks map[string]int
	// Kept holds the variables whose values pass from one entry to another.
	Kept Names
	// Keep names the parameter that bounds the history.
	Keep string

	// taken holds the names that the spec and the driver use.
	taken Names
	// differences are the history's fields that only ever hold Carry's Next − Now.
	differences Names
	// housed are the driver's spent vectors that now hold the program's own.
	housed Names
}

// fresh declares a variable whose name, near hint, nothing else has.
func (p *Program) fresh(hint string, class Class) string {
	name := hint
	for i := 2; p.declared(name); i++ {
		name = hint + strconv.Itoa(i)
	}
	p.Classes[name] = class
	return name
}

func (p *Program) declared(name string) bool {
	_, ok := p.Classes[name]
	return ok || p.taken[name]
}

// Class is a way of storing a variable.
type Class uint8

// The classes. Truth values are stored as the numbers 0 and 1.
const (
	Number    Class = iota
	Slot            // an index into the history
	Vector          // n numbers
	View            // a slice that the oracle lends
	Numbers         // a number for each slot
	Vectors         // a vector for each slot
	Symmetric       // a store.Symmetric
	Ring            // a store.Ring
	Subset          // a store.Subset
	System          // a linalg.System
	Gram            // a panel.Gram
)

// The variables that every program may have. A spec's names cannot start with _.
const (
	History = "_history"
	Oracle  = "_oracle"
	// Caps counts the while loops that their cap ended.
	Caps = "_caps"
)

// Kind is the kind of a statement.
type Kind uint8

// The kinds of statement, with the fields that each uses.
const (
	Set   Kind = iota // Name = Value
	Sweep             // one loop of Steps over all coordinates, or those of Object
	Move              // the vector Name = the vector Value; by exchanging buffers if Swap
	Call              // [Name =] Object.Method(Args...), which overwrites Fills
	If                // if Value { Body } else { Else }
	Loop              // for { Head; if !Value { break }; Body }
	Range             // for the slot Name, stepping by the ring's Method { Body }
	Panel             // a Call that works on a tile of all the history's vectors
	Tiles             // for each tile of the vectors in the history's field Args[0] { Body }
)

// Stmt is a statement. Passes build new ones, and change none that they are given.
type Stmt struct {
	Kind  Kind
	Name  string
	Value *kernel.Expr
	Steps []Step
	Swap  bool
	// Previous is a spare slot variable for a Range.
	Previous string

	Object, Method string
	Args           []*kernel.Expr
	Fills          string
	// Changes says that the call changes Object.
	Changes bool

	Head, Body, Else []*Stmt
}

// Step is part of a sweep, with the formula that it comes from.
type Step struct {
	kernel.Step
	Formula string
}

// Split takes apart a reference: a variable, variable[slot] or variable.Field.
// A slot is itself a reference.
func Split(ref string) (variable, slot, field string) {
	if variable, slot, indexed := strings.Cut(ref, "["); indexed {
		return variable, strings.TrimSuffix(slot, "]"), ""
	}
	variable, field, _ = strings.Cut(ref, ".")
	return variable, "", field
}

// Walk calls visit for each statement of body, and all that they hold.
func Walk(body []*Stmt, visit func(*Stmt)) {
	for _, s := range body {
		visit(s)
		Walk(s.Head, visit)
		Walk(s.Body, visit)
		Walk(s.Else, visit)
	}
}

func (p *Program) size() (statements int) {
	for _, body := range p.Bodies {
		Walk(body, func(*Stmt) { statements++ })
	}
	return statements
}

// mapNested returns s with f applied to each list of statements that it holds.
func (s *Stmt) mapNested(f func([]*Stmt) []*Stmt) *Stmt {
	c := *s
	c.Head, c.Body, c.Else = f(s.Head), f(s.Body), f(s.Else)
	return &c
}

// contains reports whether any statement of body, or within one, matches.
func contains(body []*Stmt, matches func(*Stmt) bool) (found bool) {
	Walk(body, func(s *Stmt) { found = found || matches(s) })
	return found
}
