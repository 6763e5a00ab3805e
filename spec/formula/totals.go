package formula

import (
	"fmt"
	"slices"
)

// A Total reduces an element-by-element formula to one number, for which its Name stands.
type Total struct {
	Name string
	// Kind is sum, max or min. Of may read earlier totals.
	Kind string
	Of   *Expr
	// shift marks a total whose value cancels, and which is there only to prevent overflow.
	shift bool
}

// Totals writes a function of a vector with scalar formulas alone, so that it can be differentiated.
// In them, a vector's name stands for any one of its elements.
type Totals struct {
	// Vector names the one by which to differentiate.
	Vector    string
	List      []*Total
	gradients map[string]*Expr
}

// Split returns a checked formula in scalars and vectors with a name in the place of each reduction.
// It gives log(sum(exp(u))) and exp(u)/sum(exp(u)) forms that cannot overflow.
// The reductions are sum, max, min, norm and inner products.
func (t *Totals) Split(e *Expr) *Expr {
	return Rewrite(e, func(e *Expr) *Expr {
		if len(e.Args) == 0 {
			return e
		}
		a, b := e.Args[0], e.Args[len(e.Args)-1]
		switch u := t.exponent(b); {
		case e.Op == Transpose:
			flipped := *a
			flipped.Shape = e.Shape
			return &flipped
		case e.Op == Mul && a.Shape == Row && b.Shape == Vector:
			return t.name("sum", New(Mul, a, b), false)
		case e.calls("sum") || e.calls("max") || e.calls("min"):
			return t.name(e.Name, a, false)
		case e.calls("norm"):
			return Apply("sqrt", t.name("sum", New(Pow, a, Num(2)), false))
		case e.calls("log") && u != nil:
			top, _, sum := t.shifted(u)
			return New(Add, top, Apply("log", sum))
		case (e.Op == Div || e.Op == ElemDiv) && u != nil && a.calls("exp") && Same(Simplify(a.Args[0]), u):
			_, term, sum := t.shifted(u)
			share := New(Div, term, sum)
			share.Shape = e.Shape
			return share
		}
		return e
	})
}

// exponent returns u if e stands for sum(exp(u)), and otherwise nil.
func (t *Totals) exponent(e *Expr) *Expr {
	if total := t.Find(e.Name); e.Op == Name && total != nil && total.Kind == "sum" && total.Of.calls("exp") {
		return total.Of.Args[0]
	}
	return nil
}

// shifted returns max(u), exp(u − max(u)), and the sum of that.
func (t *Totals) shifted(u *Expr) (top, term, sum *Expr) {
	top = t.name("max", u, true)
	term = Apply("exp", New(Sub, u, top))
	return top, term, t.name("sum", term, false)
}

// Find returns the total of that name, or nil.
func (t *Totals) Find(name string) *Total {
	if i := slices.IndexFunc(t.List, func(total *Total) bool { return total.Name == name }); i >= 0 {
		return t.List[i]
	}
	return nil
}

func (t *Totals) name(kind string, of *Expr, shift bool) *Expr {
	if of = Simplify(of); of.is(0) {
		return of
	}
	for _, total := range t.List {
		if total.Kind == kind && total.shift == shift && Same(total.Of, of) {
			return Ident(total.Name)
		}
	}
	t.List = append(t.List, &Total{fmt.Sprintf("_%s%d", kind, len(t.List)+1), kind, of, shift})
	return Ident(t.List[len(t.List)-1].Name)
}

// Gradient returns an element of that of a scalar formula in the totals. It may add totals, and panics with an *Error.
func (t *Totals) Gradient(e *Expr) *Expr {
	g := Num(0)
	for _, pair := range t.Pairs(e) {
		g = New(Add, g, New(Mul, pair[0], pair[1]))
	}
	return Simplify(g)
}

// Pairs returns, for each total through which e depends on the vector, e's derivative in it and an element of its gradient.
// If e is an element of a gradient, the Hessian is the sum of their outer products, with e's own derivative on the diagonal.
func (t *Totals) Pairs(e *Expr) (pairs [][2]*Expr) {
	for _, total := range t.List {
		if !Mentions(e, total.Name) {
			continue
		}
		if through, g := Must(Derivative(e, total.Name)), t.gradientOf(total); !through.is(0) && !g.is(0) {
			pairs = append(pairs, [2]*Expr{through, g})
		}
	}
	return pairs
}

func (t *Totals) gradientOf(total *Total) *Expr {
	if total.shift {
		return Num(0)
	} else if g := t.gradients[total.Name]; g != nil {
		return g
	}
	share := Num(1)
	if total.Kind != "sum" { // the elements that tie for it have equal shares
		attains := New(Cases, New(Equal, total.Of, Ident(total.Name)), Num(1), Num(0))
		share = New(Div, attains, t.name("sum", attains, false))
	}
	g := New(Mul, share, Must(Derivative(total.Of, t.Vector)))
	for _, pair := range t.Pairs(total.Of) {
		g = New(Add, g, New(Mul, t.name("sum", New(Mul, share, pair[0]), false), pair[1]))
	}
	if t.gradients == nil {
		t.gradients = map[string]*Expr{}
	}
	t.gradients[total.Name] = Simplify(g)
	return t.gradients[total.Name]
}
