package kernel

// Op is an operation on float64 or truth values.
type Op uint8

// The operations.
const (
	Const   Op = iota // Value
	Scalar            // Name: the same for every index
	Element           // Name: an array's element, or an earlier step's value
	Add
	Sub
	Mul
	Div
	Neg
	Abs
	Sqrt
	Max // Args[0] if Args[0] > Args[1] else Args[1]
	Min // Args[0] if Args[0] < Args[1] else Args[1]
	Exp
	Log
	Log1p
	Less
	LessEq
	Equal
	NotEqual
	And
	Or
	Not
	Select // Args[1] if Args[0] else Args[2]
)

// Expr is an immutable expression. Build it with Num, Arg, At and New.
type Expr struct {
	Op    Op
	Name  string
	Value float64
	Args  []*Expr
}

// Num returns a constant.
func Num(v float64) *Expr { return &Expr{Op: Const, Value: v} }

// Arg returns the named scalar.
func Arg(name string) *Expr { return &Expr{Op: Scalar, Name: name} }

// At returns the current element of the named array.
func At(name string) *Expr { return &Expr{Op: Element, Name: name} }

// Walk calls visit for e and everything below it, operands first.
func (e *Expr) Walk(visit func(*Expr)) {
	for _, a := range e.Args {
		a.Walk(visit)
	}
	visit(e)
}
