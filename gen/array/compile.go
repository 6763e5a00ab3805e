// Package array compiles a spec's vector and matrix formulas into a Program of
// scalar statements and fused loops. It knows the language, and no algorithm.
package array

import (
	"slices"

	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Driver describes the code that calls a program's entries.
type Driver struct {
	Entries []Entry
	// Fields maps each name that the driver owns to its field in the work struct.
	Fields map[string]string
	// Truths are those of the fields that have type bool.
	Truths Names
	// Carry, when set, names a vector whose products with the state's matrices
	// are worth keeping from one iteration to the next.
	Carry *Carry
}

// Entry is a block of the spec, as the driver uses it.
type Entry struct {
	Name string
	// Next lists the entries that may run straight after this one.
	Next []string
	// Outputs are the names that the driver reads afterwards.
	Outputs []string
	// Spent are the driver's vectors that it has finished with, so that the entry may take them.
	Spent []string
	// After names an entry that has run earlier in the iteration, and Changed
	// lists what the driver may have changed since. Other results are reused.
	After   string
	Changed []string
	// Starts marks the entry that resets the state.
	Starts bool
	// Asks marks the entry that may read hessian and curvature.
	Asks bool
}

// Carry says that the vector Next, in the entry Update, is the following
// iteration's Now.
type Carry struct{ Now, Next, Update string }

// passes run in order on the lowered program. Lowering has already folded
// constants, shared common subexpressions and reduced the matrix algebra.
var passes = []func(*Program){
	prune, // first, so that dead work does not shape the loops
	sink,
	block,  // before rotate, which takes the loops that are left
	house,  // after block, and while each sweep has one step
	rotate, // before fuse, to put one round's last sweep beside the next one's first
	fuse,
	prune, // again, to keep in registers the vectors that never leave a sweep
}

// maxStatements bounds a compiled program. The shipped specs stay under 200.
const maxStatements = 5000

// Compile turns the blocks of s into a program for the driver.
func Compile(s *spec.Solver, driver Driver) (*Program, error) {
	p, err := lower(s, driver)
	if err != nil {
		return nil, err
	}
	for _, pass := range passes {
		if p.size() > maxStatements {
			return nil, formula.Errorf(firstPos(s), "%s compiles to more than %d statements", s.Name, maxStatements)
		}
		pass(p)
	}
	return p, nil
}

func firstPos(s *spec.Solver) formula.Pos {
	i := slices.IndexFunc(s.Blocks, func(b spec.Block) bool { return len(b.Body) > 0 })
	return s.Blocks[i].Body[0].Pos
}
