package ir

import (
	"cmp"
	"maps"
)

// Block writes scalar arithmetic as statements that compute each value once.
// Each operation gets a temporary, and passes.Tidy folds away those with one use.
type Block struct {
	Body   []*Stmt
	Values *Values
	// Held gives what already stands for a numbered value.
	Held map[*Expr]*Expr
	// Names gives better names than t to some temporaries.
	Names map[*Expr]string
	// Branches makes each choice an If. That suits code whose result is waited
	// for, since a processor runs ahead of a branch, and pays for only one arm.
	Branches bool
}

// NewBlock returns an empty block.
func NewBlock(values *Values) *Block { return &Block{Values: values, Held: map[*Expr]*Expr{}} }

// Nested returns an empty block that can read what b holds.
func (b *Block) Nested() *Block {
	inner := *b
	inner.Body, inner.Held = nil, maps.Clone(b.Held)
	return &inner
}

// Add appends statements.
func (b *Block) Add(body ...*Stmt) { b.Body = append(b.Body, body...) }

// Keep returns a new temporary that holds e as it is now.
func (b *Block) Keep(name string, e *Expr) *Var {
	v := NewTemporary(name, e.Type)
	b.Add(Assign(v, e))
	return v
}

// Value computes e unless it is held already, and returns what holds it.
func (b *Block) Value(e *Expr) *Expr {
	if e = b.Values.Of(e); b.Held[e] == nil && e.IsOperation() {
		b.Held[e] = b.compute(cmp.Or(b.Names[e], "t"), e.Map(b.Value))
	}
	return cmp.Or(b.Held[e], e)
}

func (b *Block) compute(name string, e *Expr) *Var {
	if b.Branches && e.Function == Abs {
		// Unlike -u, 0 - u makes 0 of both zeros.
		u := e.Args[0]
		e = New(Select, New(LessEq, u, Num(0)), &Expr{Op: Sub, Type: Number, Args: []*Expr{Num(0), u}}, u)
	}
	if !b.Branches || e.Op != Select {
		return b.Keep(name, e)
	}
	chosen := NewVar("chosen", e.Type)
	b.Add(When(e.Args[0], Assign(chosen, e.Args[1])).Otherwise(Assign(chosen, e.Args[2])))
	return chosen
}
