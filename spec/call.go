package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/yamlfile"
)

// signature is a way to call a function that is not elementwise.
type signature struct {
	args   []formula.Shape
	result formula.Shape
}

func unary(arg, result formula.Shape) signature { return signature{[]formula.Shape{arg}, result} }

var (
	reduction = []signature{unary(formula.Vector, formula.Scalar)}
	verdict   = []signature{unary(formula.Mask, formula.Truth)}
)

// builtins gives each function's number of arguments when it works element by element, and its other signatures.
var builtins = map[string]struct {
	elementwise int
	signatures  []signature
}{
	"abs": {1, nil}, "sign": {1, nil}, "sqrt": {1, nil}, "exp": {1, nil}, "log": {1, nil},
	"log1p": {1, nil}, "softplus": {1, nil}, "sigmoid": {1, nil},
	"max": {2, reduction}, "min": {2, reduction}, "sum": {0, reduction}, "norm": {0, reduction},
	"any": {0, verdict}, "all": {0, verdict},
	"diag":   {0, []signature{unary(formula.Vector, formula.Matrix), unary(formula.Matrix, formula.Vector)}},
	"posdef": {0, []signature{unary(formula.Matrix, formula.Truth)}},
	"solve":  {0, []signature{{[]formula.Shape{formula.Matrix, formula.Vector}, formula.Vector}}},
}

var foreignFunctions = map[string]string{"inv": "write solve(A, v)", "dot": "write a'*b", "outer": "write a*b'", "transpose": "write a'", "pow": "write a^b", "eye": "write I"}

func (c *checker) call(e *formula.Expr) formula.Shape {
	if e.Name == "old" && c.within.claim {
		return c.old(e)
	}
	f, ok := builtins[e.Name]
	if more := c.extra[e.Name]; more != nil {
		f.signatures, ok = slices.Concat(f.signatures, more), true
	}
	if s := c.symbols[e.Name]; s != nil && s.role == probe {
		if c.lookup(e); c.within.on {
			fail(e.Pos, "", "%s cannot be called inside on", e.Name)
		}
		f.signatures = []signature{unary(formula.Vector, s.shape)}
	} else if !ok {
		cure := foreignFunctions[e.Name]
		if s != nil {
			cure = "a product needs its *"
		} else if cure == "" {
			cure = yamlfile.Hint(e.Name, slices.Concat(slices.Sorted(maps.Keys(builtins)), slices.Sorted(maps.Keys(c.extra)), c.functionNames()))
		}
		fail(e.Pos, cure, "unknown function %s", e.Name)
	}
	c.read[e.Name+"()"] = true
	if f.elementwise > 0 && len(e.Args) == f.elementwise {
		return elementwise(e, e.Args...)
	}
	var ways, given []string
	if f.elementwise > 0 {
		ways = append(ways, [...]string{1: "one scalar or vector", 2: "two scalars or vectors"}[f.elementwise])
	}
	for _, s := range f.signatures {
		if slices.EqualFunc(s.args, e.Args, func(want formula.Shape, a *formula.Expr) bool { return want == a.Shape }) {
			return s.result
		}
		var args []string
		for _, shape := range s.args {
			args = append(args, describe(shape))
		}
		ways = append(ways, strings.Join(args, " and "))
	}
	for _, a := range e.Args {
		given = append(given, describe(a.Shape))
	}
	panic(formula.Errorf(e.Pos, "%s takes %s, but is given (%s)", e.Name, strings.Join(ways, ", or "), strings.Join(given, ", ")))
}

func (c *checker) functionNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.defined)), func(name string) bool { return name[0] == '_' })
}
