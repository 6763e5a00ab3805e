package ir

import (
	"math"
	"strings"
	"testing"

	"github.com/optbench/optbench/spec/formula"
)

var x, y, z = NewVar("x", Vector).Each(), NewVar("y", Vector).Each(), NewVar("z", Vector).Each()

func lower(text string) *Expr {
	return FromFormula(formula.MustParse(text), map[string]*Expr{"x": x, "y": y, "z": z})
}

func TestSimplify(t *testing.T) {
	for text, want := range map[string]string{
		"0*x + y*1":                 "y",
		"y*x - -x":                  "y*x + x",
		"x/4 + x/3":                 "0.25*x + x/3",
		"x if 2 > 1 else y":         "x",
		"x if not x > y else y":     "y if y < x else x",
		"not (x == y and 1 <= 1)":   "x != y",
		"x^-2":                      "1/(x*x)",
		"max(abs(-x), 0.1 + 0.2)":   "max(abs(x), 0.30000000000000004)",
		"x < 0 if y < 0 else 1 < 0": "y < 0 and x < 0",
		"floor(2.5) + asin(1)":      "2 + asin(1)", // asin's last bit depends on the machine
	} {
		if got := strings.ReplaceAll(lower(text).String(), "[·]", ""); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestExpansions(t *testing.T) {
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
		got := lower(c.text).Substitute(map[*Expr]*Expr{x: Num(c.x), y: Num(c.y)})
		if got.Op != Const || math.IsNaN(got.Value) != math.IsNaN(c.want) || math.Abs(got.Value-c.want) > 1e-15*math.Abs(c.want) {
			t.Errorf("%s at %v, %v is %v, want %v", c.text, c.x, c.y, got, c.want)
		}
	}
}

func TestKernelSharesValues(t *testing.T) {
	k := NewKernel(
		Step{Action: Let, Target: NewVar("unused", Vector).Each(), Value: lower("exp(x)")},
		Step{Action: Write, Target: y, Value: lower("x*z + 1")},
		Step{Action: Sum, Target: NewVar("s", Number), Value: lower("y*(1 + z*x)")},
	)
	if got := k.Flops(true); got != 4 {
		t.Errorf("got %d flops, want 4: a product, an addition, a square and the sum", got)
	}
}
