package formula

import "math"

// Of applies an operator to numbers, with 1 for true and 0 for false. Neg and Not ignore b.
func (op Op) Of(a, b float64) float64 {
	switch op {
	case Neg:
		return -a
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul, ElemMul:
		return a * b
	case Div, ElemDiv:
		return a / b
	case Pow:
		return math.Pow(a, b)
	case Less:
		return bit(a < b)
	case LessEq:
		return bit(a <= b)
	case Greater:
		return bit(a > b)
	case GreaterEq:
		return bit(a >= b)
	case Equal:
		return bit(a == b)
	case NotEqual:
		return bit(a != b)
	case Not:
		return bit(a == 0)
	case And:
		return bit(a != 0 && b != 0)
	}
	return bit(a != 0 || b != 0)
}

// Compares reports whether op is one of the six comparisons.
func (op Op) Compares() bool { return op >= Less && op <= NotEqual }

func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Arithmetic applies e's own operation to the values of its operands. It reports
// false for a name, an index, a list, a sum, a product or a function of arrays.
func Arithmetic(e *Expr, v ...float64) (float64, bool) {
	switch f := e.Function(); {
	case e.Op == Number:
		return e.Value, true
	case f != nil:
		return f.Of(v[0], v[len(v)-1]), true
	case e.Op == Cases:
		return v[2-int(bit(v[0] != 0))], true
	case e.Op == Neg || e.Op >= Not:
		return e.Op.Of(v[0], v[len(v)-1]), true
	}
	return 0, false
}
