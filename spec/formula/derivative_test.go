package formula

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func eval(e *Expr, x float64) float64 {
	if e.Op == Name {
		return x
	}
	var values []float64
	for _, a := range e.Args {
		values = append(values, eval(a, x))
	}
	v, _ := Arithmetic(e, values...)
	return v
}

func TestDerivativeForms(t *testing.T) {
	for text, want := range map[string]string{
		"log(1 + exp(-b*x))":     "-(sigmoid(-(b*x))*b)",
		"(b - x)^2/2":            "-(b - x)",
		"exp(x) - b*x":           "exp(x) - b",
		"sum(i = 1..n, a[i]*x)":  "sum(i = 1..n, a[i])",
		"x^3 if x > 0 else f(b)": "3*x^2 if x > 0 else 0",
	} {
		if d, err := Derivative(MustParse(text), "x"); err != nil || d.String() != want {
			t.Errorf("%s: got %v, %v; want %s", text, d, err, want)
		}
	}
	for _, text := range []string{"f(x)", "x" + strings.Repeat("*x", 2000)} {
		if _, err := Derivative(MustParse(text), "x"); err == nil {
			t.Errorf("%.20s: no error", text)
		}
	}
}

func TestDerivativeMatchesDifferences(t *testing.T) {
	texts := []string{"x^x", "2^-x", "(1 - x)/(x*x - 3)", "max(x, 1 - x)*min(x^2, x)", "1/(exp(x) + 1)", "0^x", "x^-2 - -x"}
	for name, f := range Functions {
		switch {
		case name == "polygamma":
			texts = append(texts, "polygamma(2, x + 1)")
		case f.Arity == 2:
			texts = append(texts, name+"(x*x, 1 - x)")
		default:
			texts = append(texts, name+"(x*x + 0.2)")
		}
	}
	for _, text := range texts {
		e := MustParse(text)
		for order := 1; order <= 2; order++ {
			d, _ := Derivative(e, "x")
			for _, x := range []float64{0.3, 0.8} {
				const h = 1e-6
				want := (eval(e, x+h) - eval(e, x-h)) / (2 * h)
				if got := eval(d, x); !(math.Abs(got-want) < 1e-7*(1+math.Abs(want))) {
					t.Errorf("%s at %g, order %d: got %g, want %g", text, x, order, got, want)
				}
			}
			e = d
		}
	}
}

// drawExpr draws a formula in x from the given operations.
func drawExpr(t *rapid.T, depth int, ops []Op) *Expr {
	if depth == 0 || rapid.IntRange(0, 4).Draw(t, "leaf") == 4 {
		return rapid.SampledFrom([]*Expr{Ident("x"), Num(0), Num(1), Num(2), Num(0.5)}).Draw(t, "atom")
	}
	e := &Expr{Op: rapid.SampledFrom(ops).Draw(t, "op")}
	arity := 2
	switch e.Op {
	case Neg, Not, Transpose:
		arity = 1
	case Cases:
		arity = 3
	case Over:
		arity, e.Name, e.Var = 3, "sum", "i"
	case Call, Index:
		e.Name = "f"
	}
	for range arity {
		e.Args = append(e.Args, drawExpr(t, depth-1, ops))
	}
	return e
}

func TestSimplifyKeepsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := drawExpr(t, 5, []Op{Add, Sub, Mul, Div, Neg})
		Walk(e, func(a *Expr) bool {
			if v := eval(a, 0.37); math.IsInf(v, 0) || math.IsNaN(v) {
				t.SkipNow()
			}
			return true
		})
		if got, want := eval(Simplify(e), 0.37), eval(e, 0.37); !(math.Abs(got-want) <= 1e-9*(1+math.Abs(want))) {
			t.Fatalf("%v = %g, but %v = %g", e, want, Simplify(e), got)
		}
	})
}

func TestPrintThenParse(t *testing.T) {
	ops := append(slices.Sorted(maps.Keys(operators)), Transpose, Over, Call, Index, List)
	rapid.Check(t, func(t *rapid.T) {
		e := drawExpr(t, 5, ops)
		if back := MustParse(e.String()); !Same(e, back) {
			t.Fatalf("%s came back as %s", bracketed(e), bracketed(back))
		}
	})
}
