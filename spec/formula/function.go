package formula

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Function is a function of one or two numbers. Every kind of spec may call it, on vectors element by element.
type Function struct {
	// Call gives the name and the arguments, which are u and then v.
	Call string
	// Differential is the derivative, given du and dv, those of the arguments.
	Differential string
	// Code is what generated code runs: an exported Go function, a formula in other functions, or a Routine.
	Code any
	// Value is the Go function that interpreters run, if it is not Code.
	Value any
	// Rounding bounds the error of the value.
	Rounding Rounding
	// Jump returns the nearest u at which the value jumps, if there is one.
	Jump func(u float64) float64
	// Flops is the cost of Code, unless it is a formula.
	Flops int

	// The rest is worked out from the above. Formula is Code, parsed, or nil.
	Name         string
	Arity        int
	Formula      *Expr
	differential *Expr
}

// Rounding says what a function's error is a few units in the last place of.
type Rounding uint8

// The kinds of rounding.
const (
	OfValue Rounding = iota
	OfOne            // the value or 1, whichever is greater
	Exact
)

// Functions holds the language's functions of numbers, by name.
var Functions = byName([]*Function{
	{Call: "abs(u)", Differential: "sign(u)*du", Code: math.Abs, Rounding: Exact},
	{Call: "max(u, v)", Differential: "du if u > v else dv", Code: fmath.Max, Rounding: Exact, Flops: 1},
	{Call: "min(u, v)", Differential: "du if u < v else dv", Code: fmath.Min, Rounding: Exact, Flops: 1},
	{Call: "floor(u)", Differential: "0", Code: math.Floor, Rounding: Exact, Jump: math.Round, Flops: 1},
	{
		Call: "sign(u)", Differential: "0", Code: "1 if u > 0 else -1 if u < 0 else 0", Rounding: Exact,
		Value: func(u float64) float64 { return bit(u > 0) - bit(u < 0) }, Jump: func(float64) float64 { return 0 },
	},
	{
		Call: "shrink(u, v)", Differential: "du - sign(u)*dv if abs(u) > v else 0", Code: "u - min(max(u, -v), v)",
		Value: func(u, v float64) float64 { return u - fmath.Min(fmath.Max(u, -v), v) },
	},
	{Call: "sqrt(u)", Differential: "0.5/sqrt(u)*du", Code: math.Sqrt, Flops: 1},
	{Call: "exp(u)", Differential: "exp(u)*du", Code: fmath.Exp, Value: math.Exp, Flops: 35},
	{Call: "expm1(u)", Differential: "exp(u)*du", Code: exponentialLessOne, Value: math.Expm1, Flops: 65},
	{Call: "log(u)", Differential: "1/u*du", Code: fmath.Log, Value: math.Log, Flops: 35},
	{Call: "log1p(u)", Differential: "1/(1 + u)*du", Code: fmath.Log1p, Value: math.Log1p, Flops: 38},
	// These two share one exponential, which cannot overflow.
	{
		Call: "softplus(u)", Differential: "sigmoid(u)*du", Code: "max(u, 0) + log1p(exp(-abs(u)))",
		Value: func(u float64) float64 { return max(u, 0) + math.Log1p(math.Exp(-math.Abs(u))) },
	},
	{
		// 1 − sigmoid(u) would lose every digit for large u.
		Call: "sigmoid(u)", Differential: "sigmoid(u)*sigmoid(-u)*du", Code: "(exp(-abs(u)) if u < 0 else 1)/(1 + exp(-abs(u)))",
		Value: func(u float64) float64 { return math.Exp(min(u, 0)) / (1 + math.Exp(-math.Abs(u))) },
	},
	{Call: "sin(u)", Differential: "cos(u)*du", Code: sine, Value: math.Sin, Flops: 50},
	{Call: "cos(u)", Differential: "-sin(u)*du", Code: cosine, Value: math.Cos, Flops: 50},
	{Call: "tan(u)", Differential: "(1 + tan(u)^2)*du", Code: tangent, Value: math.Tan, Flops: 55},
	{Call: "asin(u)", Differential: "1/sqrt((1 - u)*(1 + u))*du", Code: math.Asin, Flops: 40},
	{Call: "acos(u)", Differential: "-1/sqrt((1 - u)*(1 + u))*du", Code: math.Acos, Flops: 40},
	{Call: "atan(u)", Differential: "1/(1 + u^2)*du", Code: arctangent, Value: math.Atan, Flops: 40},
	{Call: "atan2(u, v)", Differential: "(v*du - u*dv)/(u^2 + v^2)", Code: math.Atan2, Flops: 35},
	{Call: "sinh(u)", Differential: "cosh(u)*du", Code: math.Sinh, Flops: 40},
	{Call: "cosh(u)", Differential: "sinh(u)*du", Code: math.Cosh, Flops: 40},
	{Call: "tanh(u)", Differential: "4*sigmoid(2*u)*sigmoid(-2*u)*du", Code: hyperbolicTangent, Value: math.Tanh, Flops: 65},
	{Call: "logcosh(u)", Differential: "tanh(u)*du", Code: fmath.LogCosh, Flops: 80},
	{Call: "erf(u)", Differential: "1.1283791670955126*exp(-u^2)*du", Code: errorFunction, Value: math.Erf, Flops: 95}, // 2/√π
	{Call: "lgamma(u)", Differential: "digamma(u)*du", Code: math.Lgamma, Rounding: OfOne, Flops: 80},
	{Call: "digamma(u)", Differential: "polygamma(1, u)*du", Code: fmath.Digamma, Rounding: OfOne, Flops: 80},
	{Call: "polygamma(u, v)", Differential: "polygamma(u + 1, v)*dv", Code: fmath.Polygamma, Rounding: OfOne, Flops: 80},
})

func byName(list []*Function) map[string]*Function {
	table := map[string]*Function{}
	for _, f := range list {
		call := MustParse(f.Call)
		f.Name, f.Arity, f.differential, table[call.Name] = call.Name, len(call.Args), MustParse(f.Differential), f
		if text, ok := f.Code.(string); ok {
			f.Formula = MustParse(text)
		}
		if f.Value == nil {
			f.Value = f.Code
		}
	}
	return table
}

// Function returns the function of numbers that e calls, or nil.
func (e *Expr) Function() *Function {
	if f := Functions[e.Name]; e.Op == Call && f != nil && f.Arity == len(e.Args) {
		return f
	}
	return nil
}

// Of returns the function's value. One of one argument ignores v.
func (f *Function) Of(u, v float64) float64 { return Run(f.Value, u, v) }

// Run calls a Go function of the kinds that the table holds.
func Run(function any, u, v float64) (value float64) {
	switch f := function.(type) {
	case func(u float64) float64:
		value = f(u)
	case func(u, v float64) float64:
		value = f(u, v)
	case func(u float64) (float64, int):
		value, _ = f(u)
	}
	return value
}
