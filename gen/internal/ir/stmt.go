package ir

import "math"

// Kind is the kind of a statement.
type Kind uint8

// The kinds of statement, with the fields that each uses. passes.Finish removes those from Move on.
const (
	Set      Kind = iota // Target = Value; a Call needs no Target
	Sweep                // one loop of Steps over equally long arrays, or over as many elements as the Subset, Ring or Int in Value has
	If                   // if Value { Body } else { Else }
	While                // for { Head; if !Value { break }; Body }
	For                  // for Target := From; Value; Target += By { Body }
	Range                // for Target := range Value { Body }
	Return               // Value
	Break                //
	Continue             //
	Move                 // the vector Target = the vector Value; by exchanging buffers if Swap
	Entries              // for the slot Target of each entry of the history, where Value calls its Older or Newer { Body }
	Tiles                // for each tile of the vectors in the history's field Value { Body }
)

// Stmt is a statement. Passes build new ones, and change none that they are given.
type Stmt struct {
	Kind                Kind
	Target, Value, From *Expr
	By                  int
	Swap                bool
	Steps               []Step
	Head, Body, Else    []*Stmt
	// Formula holds the lines of the spec that the statement comes from.
	Formula string
}

// Step is one statement of a sweep. Its Target is an Element, unless it reduces.
type Step struct {
	Action        Action
	Target, Value *Expr
	Formula       string
	// Lanes, unless it is 0, fixes the kernel's.
	Lanes int
}

// Action is what a step does with its value.
type Action uint8

// The actions. After Let or Write, the Target stands for the new value. A
// reduction's result is not visible inside the sweep, and no two share a Target.
const (
	Let      Action = iota // name the value
	Write                  // store it in the array
	Sum                    // add it up, in fixed lanes
	Greatest               // keep the greatest, from -Inf, passing over NaN; -0 gives 0
	Least                  // keep the least, from +Inf, likewise
)

func (a Action) String() string { return [...]string{"let", "store", "sum", "greatest", "least"}[a] }

// Reduces reports whether the action gives one result for the whole sweep.
func (a Action) Reduces() bool { return a >= Sum }

// Join returns the operation behind a reduction.
func (a Action) Join(u, v *Expr) *Expr {
	switch a {
	case Greatest:
		return Of(Max, u, v)
	case Least:
		return Of(Min, u, v)
	}
	return u.Plus(v)
}

// Identity returns the value that a reduction starts from.
func (a Action) Identity() float64 {
	return [...]float64{Sum: 0, Greatest: math.Inf(-1), Least: math.Inf(1)}[a]
}

// Assign returns target = value.
func Assign(target, value *Expr) *Stmt { return &Stmt{Target: target, Value: value} }

// Increase returns target += value.
func Increase(target, value *Expr) *Stmt { return Assign(target, target.Plus(value)) }

// Do returns a call as a statement.
func Do(call *Expr) *Stmt { return &Stmt{Value: call} }

// Give returns a Return.
func Give(values ...*Expr) *Stmt { return &Stmt{Kind: Return, Value: List(values...)} }

// When returns an If.
func When(condition *Expr, body ...*Stmt) *Stmt { return &Stmt{Kind: If, Value: condition, Body: body} }

// Otherwise gives a new If its Else.
func (s *Stmt) Otherwise(body ...*Stmt) *Stmt {
	s.Else = body
	return s
}

// Count returns a For.
func Count(counter *Var, from, more *Expr, by int, body ...*Stmt) *Stmt {
	return &Stmt{Kind: For, Target: counter, From: from, Value: more, By: by, Body: body}
}

// Over returns a Range.
func Over(target, over *Expr, body ...*Stmt) *Stmt {
	return &Stmt{Kind: Range, Target: target, Value: over, Body: body}
}

// NewSweep returns a Sweep.
func NewSweep(steps ...Step) *Stmt { return &Stmt{Kind: Sweep, Steps: steps} }

// Callee returns the function that s calls, or nil.
func (s *Stmt) Callee() *Func {
	if s.Kind == Set && s.Value.Op == Call {
		return s.Value.Func
	}
	return nil
}

// Has reports whether s is a call with the trait.
func (s *Stmt) Has(t Traits) bool { return s.Callee() != nil && s.Callee().Traits&t != 0 }

// Filled returns the argument that s overwrites, or nil.
func (s *Stmt) Filled() *Expr {
	if s.Has(Fills) {
		return s.Value.Args[len(s.Value.Args)-1]
	}
	return nil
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

// Contains reports whether any statement of body, or within one, matches.
func Contains(body []*Stmt, matches func(*Stmt) bool) (found bool) {
	Walk(body, func(s *Stmt) { found = found || matches(s) })
	return found
}

// MapNested returns a copy of s with f applied to each list of statements that it holds.
func (s *Stmt) MapNested(f func([]*Stmt) []*Stmt) *Stmt {
	c := *s
	c.Head, c.Body, c.Else = f(s.Head), f(s.Body), f(s.Else)
	return &c
}

// Replace returns a copy of body with Expr.Replace applied throughout.
func Replace(body []*Stmt, f func(*Expr) *Expr) []*Stmt {
	return Map(body, func(s *Stmt) *Stmt {
		c := s.MapNested(func(inner []*Stmt) []*Stmt { return Replace(inner, f) })
		c.Target, c.Value, c.From = s.Target.Replace(f), s.Value.Replace(f), s.From.Replace(f)
		c.Steps = Map(s.Steps, func(step Step) Step {
			step.Target, step.Value = step.Target.Replace(f), step.Value.Replace(f)
			return step
		})
		return c
	})
}

// Substitute is Replace for variables.
func Substitute(body []*Stmt, values map[*Var]*Expr) []*Stmt {
	return Replace(body, func(e *Expr) *Expr { return values[e] })
}
