package ir

// Func is a Go function: one that generated code calls, or one to be written, which has a Body.
type Func struct {
	Package, Name string
	Result        *Type
	Traits        Traits

	Doc      []string
	Receiver *Var
	Params   []*Var
	// Results are all unnamed or all named.
	Results []*Var
	Body    []*Stmt
}

// Traits say what a call does besides giving its result.
type Traits uint8

// The traits.
const (
	Method   Traits = 1 << iota // the first argument is the receiver
	Changes                     // it changes the receiver
	Resets                      // without reading it
	Fills                       // it overwrites the last argument
	Tiled                       // it works on one tile of the coordinates; see Tiles
	Assembly                    // it is declared without a body
)

// Routine returns a package's function.
func Routine(pkg, name string, result *Type) *Func {
	return &Func{Package: pkg, Name: name, Result: result}
}

// Call returns a call of f.
func (f *Func) Call(args ...*Expr) *Expr {
	return (&Expr{Op: Call, Func: f, Type: f.Result}).With(args...)
}

// Value returns f as a value. A method takes its receiver.
func (f *Func) Value(receiver ...*Expr) *Expr { return &Expr{Op: Symbol, Func: f, Args: receiver} }

// Send returns a call of one of e's methods, about which no pass need know.
func (e *Expr) Send(method string, result *Type, args ...*Expr) *Expr {
	return (&Func{Name: method, Result: result, Traits: Method}).Call(append([]*Expr{e}, args...)...)
}

// Returning returns unnamed results.
func Returning(types ...*Type) []*Var { return Map(types, func(t *Type) *Var { return NewVar("", t) }) }

// Go's own functions and values.
var (
	Len  = Routine("", "len", Int)
	Copy = Routine("", "copy", nil)
	Nil  = Global("", "nil", nil)
)

// Make returns a new slice of numbers.
func Make(length *Expr) *Expr {
	return Routine("", "make", Vector).Call(Global("", "[]float64", nil), length)
}

// The run-time functions that passes and costs tell apart.
var (
	Clear    = &Func{Name: "Clear", Traits: Method | Changes | Resets}
	Multiply = &Func{Name: "Multiply", Traits: Method | Fills}

	Probe = &Func{Name: "Probe", Result: Number, Traits: Method | Changes | Fills}

	Older = &Func{Name: "Older", Result: Int, Traits: Method}
	Newer = &Func{Name: "Newer", Result: Int, Traits: Method}

	Dots    = &Func{Package: Panel, Name: "Dots", Traits: Tiled | Fills}
	Combine = &Func{Package: Panel, Name: "Combine", Traits: Tiled | Fills}
	Extend  = &Func{Name: "Extend", Traits: Tiled | Method | Changes}
	Derive  = &Func{Name: "Derive", Traits: Method | Changes}
)
