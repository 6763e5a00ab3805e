package formula

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func block(text string) ([]*Stmt, error) { return ParseBlock(text, (&Source{"f", text}).At) }

// bracketed prints e with every operation in brackets.
func bracketed(e *Expr) string {
	return Rewrite(e, func(c *Expr) *Expr {
		if c.level() == levelAtom {
			return c
		}
		return Ident("(" + c.String() + ")")
	}).String()
}

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"a - b - c*d/e":                "((a - b) - ((c*d)/e))",
		"-a^2*b":                       "((-(a^2))*b)",
		"a**b^-c*d":                    "((a^(b^(-c)))*d)",
		"y'*H*y'^2":                    "((y'*H)*(y'^2))",
		"1./v + 2.*v + 2.**3 + .5e1":   "((((1 ./ v) + (2 .* v)) + (2^3)) + 5)",
		"not a < b and c or d":         "(((not (a < b)) and c) or d)",
		"a if p else b if q else c":    "(a if p else (b if q else c))",
		"sum(i = 1..n-1, x[i, 2])":     "sum(i = 1..(n - 1), x[i, 2])",
		"[1, -2,\n 3,] # ρ\n + sum(ρ)": "([1, (-2), 3] + sum(ρ))",
	} {
		if got := bracketed(MustParse(text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestBlock(t *testing.T) {
	const text = "p(a, b) = a +\r\n b\r\n\r\non x != 0:\n    # note\n    for i = newest..oldest:\n     a[i] = (1\n+ 2)\n    if c: q = 1\n    else:\n      remember S = s,\n Y = y\nwhile c:\n _t = y'"
	const want = "p(a, b) = a + b\non x != 0:\n  for i = newest..oldest:\n    a[i] = 1 + 2\n  if c:\n    q = 1\n  else:\n    remember S = s, Y = y\nwhile c:\n  _t = y'"
	body, err := block(text)
	if got := FormatBlock(body); err != nil || got != want {
		t.Errorf("got %v\n%s", err, got)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"ρ = 2x":                             "f:1:6: expected an operator, found \"x\"\n    ρ = 2x\n         ^\n  a product needs its *",
		"a = (b\nc = 1":                      "f:1:5: this ( is not closed",
		"a = b − c":                          "write -",
		"a = b < c < d":                      "f:1:11: comparisons do not chain",
		"a = 1e999":                          "too large",
		"a = b +":                            "f:1:8: expected a value, found the end",
		"a += 1":                             "name = formula",
		"if a = 1:\n b = 1":                  "write == to compare",
		"if a:\nb = 1":                       "f:2:1: expected an indented block",
		"if a:\n\tb = 1":                     "indented with a tab",
		"if a:\n  b = 1\n c = 1":             "f:3:2: this line's indentation",
		"f(a, a) = 1":                        "distinct names",
		"a = " + strings.Repeat("(", 300):    "nested more than",
		"a = " + strings.Repeat("1+", 40000): "longer than",
	} {
		_, err := block(text)
		if e := new(Error); !errors.As(err, &e) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestExpand(t *testing.T) {
	text := "p(a, b) = a - b\nq(a) = p(b, a)\nfree(z) = a\nr(a) = free(1)*a\ns(a) = sum(i = 1..n, a*i)\nloop(a) = loop(a)\nd0(a) = a*a\n"
	for i := range 40 {
		text += fmt.Sprintf("d%d(a) = d%d(d%d(a))\n", i+1, i, i)
	}
	body, _ := block(text)
	fs := Definitions{}
	for _, s := range body {
		fs[s.Target.Name] = s
	}
	for call, want := range map[string]string{
		"q(p(b, a))": "b - (b - a)",
		"r(2)":       "a*2",
		"s(i)":       "sum(i_ = 1..n, i*i_)",
		"loop(1)":    "loop calls itself",
		"p(1)":       "defined as p(a, b)",
		"d40(x)":     "grows past",
	} {
		e, err := fs.Expand(MustParse(call))
		if got := fmt.Sprint(e, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}

func TestDidYouMean(t *testing.T) {
	known := []string{"x", "H", "gamma", "sqrt", "direction"}
	for word, want := range map[string]string{"gama": "gamma", "h": "H", "sqtr": "sqrt", "z": "", "banana": ""} {
		if got := DidYouMean(word, known); strings.TrimSuffix(strings.TrimPrefix(got, "did you mean "), "?") != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

func TestLaTeX(t *testing.T) {
	for text, want := range map[string]string{
		"H - rho*s*y'/(y'*s)":   `H - \frac{\rho \, s \, y^{\top}}{y^{\top} \, s}`,
		"(a - b)*-c":            `\left(a - b\right) \, \left(-c\right)`,
		"x_new^2*2 + 1e-7*φ1":   `{x}_{\mathrm{new}}^{2} \cdot 2 + 10^{-7} \, {{\phi}}_{\mathrm{1}}`,
		"sum(i = 1..n, S[i])'":  `\left(\sum_{i = 1}^{n} {S}_{i}\right)^{\top}`,
		"norm(g) if k else 1/2": `\begin{cases} \left\|g\right\| & \text{if } k \\ {}\frac{1}{2} & \text{otherwise} \end{cases}`,
	} {
		if got := MustParse(text).LaTeX(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzParseBlock(f *testing.F) {
	f.Add("on x != 0:\n  for i = newest..oldest:\n    a[i] = -rho[i]*(S[i]'*q)^2\n  if a: remember S = s, Y = y\n  else:\n   b = [1., 2]")
	f.Add("p(a, b) = log(1 + exp(a)) if not a > b else sum(i = 1..n, a ./ i) # φ")
	f.Fuzz(func(t *testing.T, text string) {
		body, err := block(text)
		if err != nil {
			_ = err.Error()
			return
		}
		printed := FormatBlock(body)
		if again, err := block(printed); len(printed) <= MaxBytes && (err != nil || FormatBlock(again) != printed) {
			t.Fatalf("%q printed as %q, which gave %v", text, printed, err)
		}
		LaTeXBlock(body)
		WalkBlock(body, func(s *Stmt) bool {
			if s.Value != nil {
				_, _ = Derivative(s.Value, "a")
			}
			return true
		})
	})
}
