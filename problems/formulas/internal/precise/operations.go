package precise

import (
	"math"
	"math/big"
	"sync"

	"github.com/optbench/optbench/internal/wide"
	"github.com/optbench/optbench/spec/formula"
)

// seriesWork is about the number of multiplications in an elementary function.
const seriesWork = 40

// operate applies an operator. Neg and Not ignore b.
func (t *tape) operate(op formula.Op, a, b term) term {
	fixed, plain := a.place == constant && b.place == constant, op.Of(a.plain, b.plain)
	whole := a.real == (wide.Real{}) && b.real == (wide.Real{}) && isWhole(plain)
	if fixed && (whole || op.Compares() || op == formula.Not) {
		return term{plain: plain}
	}
	u, v := t.real(a), t.real(b)
	sign := func(i int) wide.Real { return u.Like(op.Of(float64(1-i), float64(i))) }
	switch op {
	case formula.Neg:
		return t.record(u.Neg(), plain, sign, a)
	case formula.Add:
		return t.record(u.Add(v), plain, sign, a, b)
	case formula.Sub:
		return t.record(u.Sub(v), plain, sign, a, b)
	case formula.Mul, formula.ElemMul:
		return t.record(u.Mul(v), plain, func(i int) wide.Real { return [...]wide.Real{v, u}[i] }, a, b)
	case formula.Div, formula.ElemDiv:
		ratio := u.Div(v)
		return t.record(ratio, plain, func(i int) wide.Real { return [...]wide.Real{u.Like(1), ratio.Neg()}[i].Div(v) }, a, b)
	case formula.Pow:
		return t.power(a, b, plain)
	}
	return term{plain: op.Of(float64(u.Compare(v)), 0)}
}

func (t *tape) power(a, b term, plain float64) term {
	u, v := t.real(a), t.real(b)
	switch {
	case b.place == constant && isWhole(b.plain) && math.Abs(b.plain) <= math.MaxInt16:
		n := int(b.plain)
		return t.record(u.Power(n), plain, func(int) wide.Real { return u.Power(n - 1).Times(b.plain) }, a)
	case u.Sign() == 0 && v.Sign() > 0:
		return t.record(u, plain, func(int) wide.Real { return u }, a, b)
	}
	t.spend(seriesWork)
	log := u.Log()
	value := t.exp(v.Mul(log), a.place != constant || b.place != constant)
	return t.record(value, plain, func(i int) wide.Real { return value.Mul([...]wide.Real{v.Div(u), log}[i]) }, a, b)
}

// exp notes an exponent past 40, since e⁻⁴⁰ is below float64's rounding, and its powers below ours.
func (t *tape) exp(u wide.Real, varies bool) wide.Real {
	if varies && math.Abs(u.Float()) > 40 {
		t.tails += float64(u.Exponent()) + math.Abs(u.Shift(-u.Exponent()).Float())
	}
	if u != t.exponent {
		t.spend(seriesWork)
		t.exponent, t.exponential = u, u.Exp()
	}
	return t.exponential
}

// primitives are the functions of one number that package wide has, besides exp.
var primitives = map[string]func(wide.Real) wide.Real{
	"abs": wide.Real.Abs, "floor": wide.Real.Floor, "sqrt": wide.Real.Sqrt, "log": wide.Real.Log, "log1p": wide.Real.Log1p,
	"expm1": wide.Real.Expm1, "sin": wide.Real.Sin, "cos": wide.Real.Cos, "atan": wide.Real.Atan, "erf": wide.Real.Erf, "lgamma": wide.Real.Lgamma,
}

// derived gives the others that the language's table does not already state as formulas.
var derived = map[string]string{
	"max": "u if u > v else v", "min": "u if u < v else v", "digamma": "polygamma(0, u)", "tan": "sin(u)/cos(u)",
	"asin": "atan(u/sqrt(1 - u^2))", "acos": "2*atan(sqrt((1 - u)/(1 + u)))",
	"atan2": "2*atan(u/(sqrt(u^2 + v^2) + v)) if v > 0 else 2*atan((sqrt(u^2 + v^2) - v)/u) if u != 0 else 4*atan(1) if v < 0 else 0",
	"sinh":  "(expm1(u) - expm1(-u))/2", "cosh": "(exp(u) + exp(-u))/2", "tanh": "sign(u)*expm1(-2*abs(u))/(-2 - expm1(-2*abs(u)))",
	"logcosh": "log1p(2*sinh(u/2)^2) if abs(u) < 1 else abs(u) + log1p(exp(-2*abs(u))) - log(2)",
}

// rule holds a function's value, unless it is a primitive, and its partial derivatives, as formulas in u and v.
type rule struct {
	value  *formula.Expr
	slopes [2]*formula.Expr
}

var rules = sync.OnceValue(func() map[string]rule {
	all := map[string]rule{}
	for name, f := range formula.Functions {
		r := rule{value: f.Formula}
		if text, ok := derived[name]; ok {
			r.value = formula.MustParse(text)
		}
		for i, argument := range [...]string{"u", "v"} {
			r.slopes[i], _ = formula.Derivative(formula.MustParse(f.Call), argument) // the table has each differential
		}
		all[name] = r
	}
	return all
})

// call applies a function. One of one argument ignores b.
func (t *tape) call(f *formula.Function, a, b term) term {
	plain := f.Of(a.plain, b.plain)
	if a.place == constant && b.place == constant && (f.Jump != nil || f.Rounding == formula.Exact && a.real == (wide.Real{}) && b.real == (wide.Real{})) {
		return t.number(plain)
	}
	untape := func(u term) term { return term{u.real, u.plain, -min(max(u.place, -u.place), 1)} }
	r, inner := rules()[f.Name], &scope{tape: t, scalars: map[string]term{"u": untape(a), "v": untape(b)}}
	var value wide.Real
	switch u := t.real(a); {
	case r.value != nil:
		value = t.real(inner.eval(r.value))
	case f.Name == "exp":
		value = t.exp(u, a.place != constant)
	case f.Name != "polygamma":
		t.spend(f.Flops)
		value = primitives[f.Name](u)
	case a.place != constant || !isWhole(a.plain) || a.plain < 0 || a.plain > 100:
		panic(big.ErrNaN{})
	default:
		t.spend(int(t.bits))
		value = t.real(b).Polygamma(int(a.plain))
	}
	return t.record(value, plain, func(i int) wide.Real { return t.real(inner.eval(r.slopes[i])) }, []term{a, b}[:f.Arity]...)
}
