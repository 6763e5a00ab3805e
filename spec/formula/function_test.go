package formula

import (
	"math"
	"testing"
)

// The values are those of Abramowitz and Stegun's chapters 4 and 6, or follow from arithmetic.
func TestFunctionValues(t *testing.T) {
	const euler, apery = 0.5772156649015329, 1.2020569031595942
	for text, want := range map[string]float64{
		"expm1(1e-20)":          1e-20,
		"atan2(-1, -1)":         -0.75 * math.Pi,
		"logcosh(1e-9)":         5e-19,
		"logcosh(-1000)":        1000 - math.Ln2,
		"logcosh(log(3))":       math.Log(5.0 / 3),
		"lgamma(11)":            math.Log(3628800),
		"lgamma(-0.5)":          math.Log(2 * math.SqrtPi),
		"digamma(1)":            -euler,
		"digamma(0.5)":          -euler - 2*math.Ln2,
		"digamma(-0.5)":         2 - euler - 2*math.Ln2,
		"digamma(1e10)":         math.Log(1e10) - 0.5e-10,
		"polygamma(1, 1)":       math.Pi * math.Pi / 6,
		"polygamma(1, -0.5)":    math.Pi*math.Pi/2 + 4,
		"digamma(-100.25)":      7.7542389592086458,
		"polygamma(1, -100.25)": 19.729283325349364,
		"polygamma(2, 1)":       -2 * apery,
		"polygamma(3, 0.5)":     math.Pow(math.Pi, 4),
	} {
		if got := eval(MustParse(text), 0); !(math.Abs(got-want) <= 5e-14*math.Abs(want)) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestCodeAgreesWithValue(t *testing.T) {
	for name, f := range Functions {
		for _, u := range []float64{-700, -2, -1e-9, 0, 0.4, 3, 700} {
			want, got := f.Of(u, 1.5), Run(f.Code, u, 1.5)
			if f.IsRoutine() {
				continue // package elementary tests these
			} else if f.Formula != nil {
				got = eval(Substitute(f.Formula, map[string]*Expr{"v": Num(1.5)}), u)
			}
			if got != want && !(math.Abs(got-want) <= 1e-15*math.Abs(want)) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("the code of %s gives %v at %v, want %v", name, got, u, want)
			}
		}
	}
}

func TestUnbranch(t *testing.T) {
	for text, want := range map[string]string{
		"if c > 0:\n  t = 2*a\n  b = t\nelse:\n  b = 1":    "b = 2*a if c > 0 else 1",
		"if a > 0:\n  t = a\n  a = b\n  b = t":             "_a_new = b if a > 0 else a\nb = a if a > 0 else b\na = _a_new",
		"if c > 0:\n  if c > 1: a = 2\nelse:\n  a = a + 1": "a = (2 if c > 1 else a) if c > 0 else a + 1",
	} {
		body, err := ParseBlock(text, (&Source{Text: text}).At)
		if err != nil {
			t.Fatal(err)
		}
		if flat, err := Unbranch(body, "a", "b"); err != nil || FormatBlock(flat) != want {
			t.Errorf("%s became\n%s\n%v", text, FormatBlock(flat), err)
		}
	}
}
