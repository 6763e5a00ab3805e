package kernel

import (
	"math"
	"testing"

	"github.com/optbench/optbench/spec/formula"
)

// lower turns a formula into an expression, in which names are elements.
func lower(e *formula.Expr) *Expr {
	if e.Op == formula.Name {
		return At(e.Name)
	}
	var args []*Expr
	for _, a := range e.Args {
		args = append(args, lower(a))
	}
	return Apply(e, args)
}

func TestSimplify(t *testing.T) {
	for text, want := range map[string]string{
		"0*x + y*1":                 "y[·]",
		"y*x - -x":                  "((x[·] * y[·]) + x[·])",
		"x/4 + x/3":                 "((0.25 * x[·]) + (x[·] / 3))",
		"x if 2 > 1 else y":         "x[·]",
		"x if not x > y else y":     "(y[·] if (y[·] < x[·]) else x[·])",
		"not (x == y and 1 <= 1)":   "(x[·] != y[·])",
		"x^-2":                      "(1 / (x[·] * x[·]))",
		"max(abs(-x), 0.1 + 0.2)":   "max(abs(x[·]), 0.30000000000000004)",
		"x < 0 if y < 0 else 1 < 0": "((x[·] < 0) and (y[·] < 0))",
	} {
		if got := lower(formula.MustParse(text)).String(); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestApply(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		text       string
		x, y, want float64
	}{
		{"sign(x)", -3, 0, -1}, {"sign(x)", nan, 0, 0},
		{"softplus(x)", 1000, 0, 1000}, {"softplus(x)", -50, 0, math.Exp(-50)}, {"softplus(x)", nan, 0, nan},
		{"sigmoid(x)", -1000, 0, 0}, {"sigmoid(x)", math.Log(3), 0, 0.75},
		{"x^2.5", 4, 0, 32}, {"x^7", -2, 0, -128}, {"x^y", -2, 3, -8}, {"x^y", -2, -2, 0.25},
		{"x^y", -2, 0.3, nan}, {"x^y", 0, 0, 1}, {"x^y", 0, 1.7, 0}, {"x^y", 8, 1.0 / 3, 2},
		{"max(x, y)", nan, 1, 1}, {"min(x, y)", 1, nan, nan}, {"1 if x >= y else 2", 1, 1, 1},
	} {
		got := lower(formula.MustParse(c.text)).Rewrite(func(e *Expr) *Expr {
			return map[string]*Expr{"x": Num(c.x), "y": Num(c.y)}[e.Name]
		})
		if got.Op != Const || math.IsNaN(got.Value) != math.IsNaN(c.want) || math.Abs(got.Value-c.want) > 1e-15*math.Abs(c.want) {
			t.Errorf("%s at %v, %v is %v, want %v", c.text, c.x, c.y, got, c.want)
		}
	}
}

func TestGraphSharesValues(t *testing.T) {
	k := &Kernel{Steps: []Step{
		{Let, "unused", lower(formula.MustParse("exp(x)"))},
		{Store, "y", lower(formula.MustParse("x*z + 1"))},
		{Sum, "s", lower(formula.MustParse("y*(1 + z*x)"))},
	}}
	if got := k.Flops(); got != 4 {
		t.Errorf("got %d flops, want 4: a product, an addition, a square and the sum", got)
	}
}
