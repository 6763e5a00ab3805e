package formula

import "math"

// Function is a function of one scalar.
type Function struct {
	// Eval is for interpreters. Its last bit may depend on the machine.
	Eval func(float64) float64
	// derivative is a formula in u.
	derivative *Expr
}

// Elementary holds the functions of one scalar that Derivative knows. Each
// kind of spec says which of them it allows.
var Elementary = map[string]Function{
	"abs":      {math.Abs, MustParse("sign(u)")},
	"sign":     {sign, Num(0)},
	"floor":    {math.Floor, Num(0)},
	"sqrt":     {math.Sqrt, MustParse("0.5/sqrt(u)")},
	"exp":      {math.Exp, MustParse("exp(u)")},
	"log":      {math.Log, MustParse("1/u")},
	"log1p":    {math.Log1p, MustParse("1/(1 + u)")},
	"softplus": {softplus, MustParse("sigmoid(u)")},
	// 1 − sigmoid(u) would lose every digit for large u.
	"sigmoid": {sigmoid, MustParse("sigmoid(u)*sigmoid(-u)")},
	"sin":     {math.Sin, MustParse("cos(u)")},
	"cos":     {math.Cos, MustParse("-sin(u)")},
	"tan":     {math.Tan, MustParse("1 + tan(u)^2")},
	"asin":    {math.Asin, MustParse("1/sqrt((1 - u)*(1 + u))")},
	"acos":    {math.Acos, MustParse("-1/sqrt((1 - u)*(1 + u))")},
	"atan":    {math.Atan, MustParse("1/(1 + u^2)")},
	"sinh":    {math.Sinh, MustParse("cosh(u)")},
	"cosh":    {math.Cosh, MustParse("sinh(u)")},
	"tanh":    {math.Tanh, MustParse("4*sigmoid(2*u)*sigmoid(-2*u)")},
	"erf":     {math.Erf, New(Mul, Num(2/math.SqrtPi), MustParse("exp(-u^2)"))},
}

func sign(u float64) float64 {
	switch {
	case u > 0:
		return 1
	case u < 0:
		return -1
	}
	return 0
}

func softplus(u float64) float64 { return max(u, 0) + math.Log1p(math.Exp(-math.Abs(u))) }
func sigmoid(u float64) float64  { return 1 / (1 + math.Exp(-u)) }

// Arithmetic applies e's own operation to the values of its operands, with 1
// for true and 0 for false. It reports false for a name, an index, a list, a
// sum, a product or an unknown function.
func Arithmetic(e *Expr, v ...float64) (float64, bool) {
	truth := func(b bool) (float64, bool) {
		if b {
			return 1, true
		}
		return 0, true
	}
	choose := func(first bool, a, b float64) (float64, bool) {
		if first {
			return a, true
		}
		return b, true
	}
	switch e.Op {
	case Number:
		return e.Value, true
	case Neg:
		return -v[0], true
	case Add:
		return v[0] + v[1], true
	case Sub:
		return v[0] - v[1], true
	case Mul, ElemMul:
		return v[0] * v[1], true
	case Div, ElemDiv:
		return v[0] / v[1], true
	case Pow:
		return math.Pow(v[0], v[1]), true
	case Less:
		return truth(v[0] < v[1])
	case LessEq:
		return truth(v[0] <= v[1])
	case Greater:
		return truth(v[0] > v[1])
	case GreaterEq:
		return truth(v[0] >= v[1])
	case Equal:
		return truth(v[0] == v[1])
	case NotEqual:
		return truth(v[0] != v[1])
	case Not:
		return truth(v[0] == 0)
	case And:
		return truth(v[0] != 0 && v[1] != 0)
	case Or:
		return truth(v[0] != 0 || v[1] != 0)
	case Cases:
		return choose(v[0] != 0, v[1], v[2])
	case Call:
		switch f, known := Elementary[e.Name]; {
		case known && len(v) == 1:
			return f.Eval(v[0]), true
		case e.Name == "max" && len(v) == 2:
			return choose(v[0] > v[1], v[0], v[1])
		case e.Name == "min" && len(v) == 2:
			return choose(v[0] < v[1], v[0], v[1])
		}
	}
	return 0, false
}
