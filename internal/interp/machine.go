package interp

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/internal/proximal"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Machine runs the statements of one checked spec in one scope. It panics on
// formulas that the shape checker would refuse.
type Machine struct {
	// N is the length of every vector.
	N int
	// Vars holds parameters, state, the driver's inputs and assigned names.
	Vars map[string]Value
	// Supply evaluates the names and calls that the driver answers on demand.
	Supply func(e *formula.Expr, args []Value) Value
	// Visit, when set, sees every expression that is evaluated.
	Visit func(*formula.Expr)
	// Capped, when set, is told of each while loop that its cap ends.
	Capped func(*formula.Stmt)
	// Branched, when set, is told how each choice in a statement that the spec wrote
	// has gone: a condition by its truth, and a max or min by whether it took its first argument.
	Branched func(choice *formula.Expr, went Value)

	// Term answers prox and its like, and Draws gives the random numbers. A driver's method sets both from its Work.
	Term  proximal.Term
	Draws *solvers.Draws

	drawn     map[float64]Value // by their places
	spec      *spec.Solver
	shorthand map[string]*formula.Expr // the formulas of named n×n matrices; nil if those are formed
	residuals int                      // their number
	history   []map[string]Value       // oldest first
	entry     map[string]Value         // of the running for loop, and at its place in the history
	at        int
	old       map[string]Value // see keepState
	on        []float64        // the mask of the running on block, or nil
	caps      float64          // while loops ended by their cap, since the driver last asked
	noise     uint64           // seeds its added rounding errors; 0 for none
	unit      float64          // the size of those errors
	written   bool             // a statement of the spec's own is running
	factored  Value            // the last matrix given to cholesky, and factor its result
	factor    *mat.Cholesky
	gaps      []float64 // between the sides of each comparison; nil unless watched
	// terms holds, for each sum in a shadow's running while loop, the greatest magnitude that each of its terms has had.
	terms map[*formula.Expr][]float64
}

// NewMachine returns a machine with the spec's parameters set to values, or else to their defaults.
func NewMachine(s *spec.Solver, values solvers.Values) *Machine {
	m := &Machine{spec: s, Vars: map[string]Value{}, old: map[string]Value{}, drawn: map[float64]Value{}}
	for _, p := range s.Params {
		m.Vars[p.Name] = Scalar(p.Default)
	}
	for name, v := range values {
		m.Vars[name] = Scalar(v)
	}
	if matrixFree(s) {
		m.shorthand = map[string]*formula.Expr{}
	}
	return m
}

// Allocate sets the number of unknowns, as every driver asks of its method.
func (m *Machine) Allocate(n int) { m.N = n }

// Forget empties the history.
func (m *Machine) Forget() { m.history = nil }

// Memory is what a method keeps from one iteration to the next.
type Memory struct {
	State map[string]Value
	// History holds the entries, from the oldest.
	History []map[string]Value
}

// Memory returns a copy of the machine's.
func (m *Machine) Memory() Memory {
	kept := Memory{State: map[string]Value{}}
	for _, v := range m.spec.State {
		kept.State[v.Name] = m.Vars[v.Name]
	}
	for _, entry := range m.history {
		kept.History = append(kept.History, maps.Clone(entry))
	}
	return kept
}

// Recall gives the machine another memory.
func (m *Machine) Recall(kept Memory) {
	maps.Copy(m.Vars, kept.State)
	m.history = kept.History
}

// Stored returns the number of entries in the history.
func (m *Machine) Stored() int { return len(m.history) }

// Run runs the named block.
func (m *Machine) Run(block string) { m.Exec(m.spec.Block(block)) }

// keepState notes the state at the top of an iteration, which claims read as old(v).
func (m *Machine) keepState() {
	for _, v := range m.spec.State {
		m.old[v.Name] = m.Vars[v.Name]
	}
}

// Exec runs statements.
func (m *Machine) Exec(body []*formula.Stmt) {
	for _, s := range body {
		m.written = !s.Implicit
		if m.spec.Draws {
			m.draw(s)
		}
		switch s.Kind {
		case formula.Assign:
			if m.shorthand != nil && square(s.Value) {
				m.abbreviate(s.Target.Name, s.Value)
			} else {
				m.assign(s.Target, m.Eval(s.Value))
			}
		case formula.If:
			if m.condition(s.Value).True() {
				m.Exec(s.Body)
			} else {
				m.Exec(s.Else)
			}
		case formula.While:
			m.while(s)
		case formula.For:
			order := slices.All(m.history)
			if s.Value.Name == "newest" {
				order = slices.Backward(m.history)
			}
			for m.at, m.entry = range order {
				m.Exec(s.Body)
			}
			m.entry = nil
		case formula.On:
			m.restrict(s)
		case formula.Remember:
			m.remember(s.Body)
		default:
			panic(fmt.Sprintf("interp: statement of kind %d in a checked spec", s.Kind))
		}
	}
	m.written = false
}

// condition evaluates one on which the formulas branch.
func (m *Machine) condition(e *formula.Expr) Value {
	went := m.Eval(e)
	if m.Branched != nil && m.written {
		m.Branched(e, went)
	}
	return went
}

func (m *Machine) while(s *formula.Stmt) {
	if m.noise != 0 {
		outer := m.terms
		m.terms = map[*formula.Expr][]float64{}
		defer func() { m.terms = outer }()
	}
	for round := 0; m.Eval(s.Value).True(); round++ {
		if float64(round) == m.Eval(m.spec.Rounds).Float() || m.idles(s.Body, round) {
			if m.caps++; m.Capped != nil {
				m.Capped(s)
			}
			return
		}
	}
}

// idles runs one round of a loop. Now and then it looks whether the round changed
// nothing, as the loop would then go on so until its cap.
func (m *Machine) idles(body []*formula.Stmt, round int) bool {
	if round%128 != 127 {
		m.Exec(body)
		return false
	}
	before, caps := map[string][]float64{}, m.caps
	for name, v := range m.Vars {
		before[name] = slices.Clone(v.Data)
	}
	m.Exec(body)
	same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	return caps == m.caps && maps.EqualFunc(before, m.Vars, func(was []float64, is Value) bool { return slices.EqualFunc(was, is.Data, same) })
}

func (m *Machine) takeCaps() (caps float64) {
	caps, m.caps = m.caps, 0
	return caps
}

// field returns a field of the running loop's entry or, in a claim, of one end of the history.
func (m *Machine) field(e *formula.Expr) Value {
	switch {
	case m.entry != nil && m.entry[e.Name].Data == nil:
		return Scalar(m.Vars[e.Name].Data[m.at])
	case m.entry != nil:
		return m.entry[e.Name]
	case e.Args[0].Name == "newest":
		return m.history[len(m.history)-1][e.Name]
	}
	return m.history[0][e.Name]
}

// wholeField returns a field with no index: a matrix with a column for each entry, or a vector with an element.
func (m *Machine) wholeField(e *formula.Expr) Value {
	var columns [][]float64
	for _, entry := range m.history {
		columns = append(columns, entry[e.Name].Data)
	}
	if e.Shape == formula.Matrix {
		return fromColumns(m.N, columns...)
	}
	return Vector(slices.Concat(columns...))
}

// restrict runs an on block. A vector that it assigns on any path, taken or not,
// is 0 off the chosen coordinates afterwards.
func (m *Machine) restrict(on *formula.Stmt) {
	mask := m.fill(m.Eval(on.Value))
	m.on = mask.Data
	m.Exec(on.Body)
	m.on = nil
	formula.WalkBlock(on.Body, func(s *formula.Stmt) bool {
		if s.Kind == formula.Assign {
			if v, ok := m.Vars[s.Target.Name]; ok && !v.single() {
				m.Vars[s.Target.Name] = choose(mask, v, Scalar(0))
			}
		}
		return true
	})
}

func (m *Machine) assign(target *formula.Expr, v Value) {
	if target.Op == formula.Index {
		m.entry[target.Name] = v
		return
	}
	shape := target.Shape
	if i := slices.IndexFunc(m.spec.State, func(s spec.Variable) bool { return s.Name == target.Name }); i >= 0 {
		if shape = m.spec.State[i].Shape; shape == formula.Matrix && !m.spec.State[i].General {
			v = symmetric(v)
		}
	}
	if shape == formula.Vector {
		v = spread(v, m.length(target.Axes[0]))
	}
	m.Vars[target.Name] = v
}

func (m *Machine) remember(fields []*formula.Stmt) {
	entry := map[string]Value{}
	for _, f := range fields {
		entry[f.Target.Name] = m.Eval(f.Value)
	}
	m.history = append(m.history, entry)
	if len(m.history) > int(m.Vars[m.spec.History.Keep].Float()) {
		m.history = m.history[1:]
	}
}

func (m *Machine) fill(v Value) Value { return spread(v, m.N) }

// spread makes a vector of a single value.
func spread(v Value, length int) Value {
	if !v.single() {
		return v
	}
	shape := formula.Vector
	if v.Shape == formula.Truth {
		shape = formula.Mask
	}
	return Value{Shape: shape, Data: slices.Repeat(v.Data, length)}
}

// chosen returns the elements of v that a reduction covers.
func (m *Machine) chosen(v Value) []float64 {
	if m.on == nil || v.single() {
		return v.Data
	}
	var kept []float64
	for i, x := range v.Data {
		if m.on[i] != 0 {
			kept = append(kept, x)
		}
	}
	return kept
}
