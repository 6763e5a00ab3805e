package ir

import "strconv"

// Program is a solver's formulas as the functions that its driver calls. They share their variables.
type Program struct {
	Entries []*Entry
	// History is the Ring of the history's slots.
	History *Var
	// Borrowed holds the variables that the driver owns, and Reused those of them that now hold the program's own.
	Borrowed, Reused Vars
	// Kept holds the variables whose values pass from one entry to another.
	Kept Vars
	// Taken holds the names in use, so that the program prints without ambiguity.
	Taken map[string]bool
}

// Entry is one of a program's functions.
type Entry struct {
	Name string
	Body []*Stmt
	// Next lists the entries that may run straight after this one.
	Next []*Entry
	// Outputs are what the driver reads afterwards.
	Outputs []*Var
	// Spent are the driver's vectors that it has finished with, so that the entry may take them.
	Spent []*Var
	// Increments maps a field of the history to a vector, if a new entry's field
	// is always the change in that vector since this entry last ran.
	Increments map[*Var]*Var
}

// Fresh returns a variable whose name, near hint, no other has.
func (p *Program) Fresh(hint string, t *Type) *Var {
	name := hint
	for i := 2; p.Taken[name]; i++ {
		name = hint + strconv.Itoa(i)
	}
	p.Taken[name] = true
	return NewVar(name, t)
}

// Stored returns the number of entries in the history.
func (p *Program) Stored() *Expr { return p.History.Field("Stored", Int).As(Number) }

// Body returns the statements of all the entries.
func (p *Program) Body() (body []*Stmt) {
	for _, entry := range p.Entries {
		body = append(body, entry.Body...)
	}
	return body
}
