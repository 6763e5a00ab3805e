package sif

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec/formula"
)

// kind is a Fortran type.
type kind uint8

const (
	float kind = iota
	whole
	logical
)

type typed struct {
	*formula.Expr
	kind kind
}

// maxExpression bounds the length of an expression, and so its depth. SIF allows 20 lines.
const maxExpression = 4000

// token matches a number, a dotted operator, a name, or any other operator. A number's
// own point is told from an operator's by the first case.
var token = regexp.MustCompile(`^(?:(\d+)\.[A-Z]{2,}\.|(?:\d+\.?\d*|\.\d+)(?:[DE][-+]?\d+)?|\.[A-Z]+\.|[A-Z][A-Z0-9_]*|\*\*|[<>=/]=|.)`)

// fortran parses one expression.
type fortran struct {
	*definition
	card *card
	rest string
}

// parse returns the expression in text, converted as an assignment to the given kind would.
func (d *definition) parse(c *card, text string, want kind) *formula.Expr {
	if len(text) > maxExpression {
		c.fail(7, "the expression is longer than %d characters", maxExpression)
	}
	p := &fortran{d, c, strings.ToUpper(strings.ReplaceAll(text, " ", ""))}
	e := p.binary(0)
	if p.rest != "" {
		c.fail(7, "unexpected %q in the expression", p.peek())
	}
	if p.check(e, want == logical); want == whole && e.kind != whole {
		return truncated(e.Expr)
	}
	return e.Expr
}

func truncated(e *formula.Expr) *formula.Expr {
	return formula.New(formula.Mul, formula.Apply("sign", e), formula.Apply("floor", formula.Apply("abs", e)))
}

func (p *fortran) check(e typed, wantLogical bool) {
	if (e.kind == logical) != wantLogical {
		p.card.fail(7, "the expression mixes numbers and logical values")
	} else if formula.Size(e.Expr) > formula.MaxNodes {
		p.card.fail(7, "the expression is too large")
	}
}

func (p *fortran) peek() string {
	found := token.FindStringSubmatch(p.rest)
	if found == nil {
		return ""
	}
	return cmp.Or(found[1], found[0])
}

func (p *fortran) next() string {
	word := p.peek()
	p.rest = p.rest[len(word):]
	return word
}

func (p *fortran) expect(word string) {
	if got := p.next(); got != word {
		p.card.fail(7, "expected %q in the expression, and found %q", word, got)
	}
}

// The levels of precedence, from the loosest.
const (
	disjunction = iota
	conjunction
	negation
	relation
	sum
	product
	power
)

var operators = map[string]struct {
	op    formula.Op
	level int
}{
	".OR.": {formula.Or, disjunction}, ".AND.": {formula.And, conjunction},
	".LT.": {formula.Less, relation}, ".LE.": {formula.LessEq, relation}, ".GT.": {formula.Greater, relation},
	".GE.": {formula.GreaterEq, relation}, ".EQ.": {formula.Equal, relation}, ".NE.": {formula.NotEqual, relation},
	"<": {formula.Less, relation}, "<=": {formula.LessEq, relation}, ">": {formula.Greater, relation},
	">=": {formula.GreaterEq, relation}, "==": {formula.Equal, relation}, "/=": {formula.NotEqual, relation},
	"+": {formula.Add, sum}, "-": {formula.Sub, sum}, "*": {formula.Mul, product}, "/": {formula.Div, product}, "**": {formula.Pow, power},
}

// binary parses operators of the given level or tighter.
func (p *fortran) binary(level int) typed {
	left := p.operand(level)
	for {
		o, ok := operators[p.peek()]
		if !ok || o.level < level {
			return left
		}
		p.next()
		right := p.binary(min(o.level+1, power))
		p.check(left, o.level < relation)
		p.check(right, o.level < relation)
		result := typed{formula.New(o.op, left.Expr, right.Expr), min(left.kind, right.kind)}
		if o.level == relation {
			result.kind = logical
		} else if result.kind == whole && (o.op == formula.Div || o.op == formula.Pow) {
			result.Expr = truncated(result.Expr)
		}
		left = result
	}
}

func (p *fortran) operand(level int) typed {
	word := p.next()
	switch {
	case word == "(":
		defer p.expect(")")
		return p.binary(disjunction)
	case word == ".NOT.":
		e := p.binary(negation)
		p.check(e, true)
		return typed{formula.New(formula.Not, e.Expr), logical}
	case word == "+" || word == "-":
		e := p.binary(max(level, product))
		if p.check(e, false); word == "-" {
			e.Expr = formula.New(formula.Neg, e.Expr)
		}
		return e
	case word == ".TRUE.":
		return typed{formula.MustParse("0 < 1"), logical}
	case word == ".FALSE.":
		return typed{formula.MustParse("1 < 0"), logical}
	case word != "" && word[0] >= 'A' && word[0] <= 'Z':
		if p.peek() == "(" {
			return p.call(word)
		} else if p.known[word] == nil {
			p.card.fail(7, "%s has no value here", word)
		}
		return typed{p.known[word], p.kinds[word]}
	}
	v, ok := parseNumber(word)
	if !ok {
		p.card.fail(7, "expected a value in the expression, and found %q", word)
	} else if strings.ContainsAny(word, ".DE") {
		return typed{formula.Num(v), float}
	}
	return typed{formula.Num(v), whole}
}

// intrinsics gives Fortran's functions as formulas in u and v. Any of them may also start with D or A, or end in 1.
var intrinsics = map[string]string{
	"ABS": "abs(u)", "SQRT": "sqrt(u)", "EXP": "exp(u)", "LOG": "log(u)", "LOG10": "log(u)/log(10)",
	"SIN": "sin(u)", "COS": "cos(u)", "TAN": "tan(u)", "ASIN": "asin(u)", "ACOS": "acos(u)", "ATAN": "atan(u)", "ATAN2": "atan2(u, v)",
	"SINH": "sinh(u)", "COSH": "cosh(u)", "TANH": "tanh(u)", "SIGN": "abs(u) if v >= 0 else -abs(u)", "MAX": "max(u, v)", "MIN": "min(u, v)",
	"BLE": "u", "FLOAT": "u", "REAL": "u", "INT": "sign(u)*floor(abs(u))", "NINT": "sign(u)*floor(abs(u) + 0.5)",
	"MOD": "u - v*sign(u/v)*floor(abs(u/v))",
}

func (p *fortran) call(name string) typed {
	plain := intrinsics[name]
	if name[0] == 'D' || name[0] == 'A' {
		plain = cmp.Or(plain, intrinsics[strings.TrimSuffix(name[1:], "1")])
	}
	if plain == "" {
		p.card.fail(7, "%s is no intrinsic function that optbench knows, and it cannot call external ones", name)
	}
	var args []typed
	for p.expect("("); ; p.expect(",") {
		args = append(args, p.binary(disjunction))
		if p.check(args[len(args)-1], false); p.peek() != "," {
			break
		}
	}
	p.expect(")")
	body, result := formula.MustParse(plain), args[0]
	many := strings.HasPrefix(plain, "max") || strings.HasPrefix(plain, "min")
	if binary := formula.Mentions(body, "v"); binary != (len(args) > 1) || len(args) > 2 && !many {
		p.card.fail(7, "%s cannot take %d arguments", name, len(args))
	}
	for _, v := range args[min(1, len(args)-1):] {
		result = typed{formula.Substitute(body, map[string]*formula.Expr{"u": result.Expr, "v": v.Expr}), min(result.kind, v.kind)}
	}
	if name == "INT" || name == "NINT" {
		result.kind = whole
	} else if !slices.Contains([]string{"ABS", "SIGN", "MAX", "MIN", "MOD"}, name) {
		result.kind = float
	}
	return result
}

// functions are those that a parameter may be set by.
var functions = map[string]func(float64) float64{
	"ABS": math.Abs, "SQRT": math.Sqrt, "EXP": fmath.Exp, "LOG": fmath.Log, "LOG10": math.Log10, "SIN": math.Sin, "COS": math.Cos, "TAN": math.Tan,
	"ARCSIN": math.Asin, "ARCCOS": math.Acos, "ARCTAN": math.Atan, "HYPSIN": math.Sinh, "HYPCOS": math.Cosh, "HYPTAN": math.Tanh,
}
