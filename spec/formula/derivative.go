package formula

// rules gives the derivative of an operation on a and b, whose own derivatives are da and db.
var rules = map[Op]*Expr{
	Neg: MustParse("-da"),
	Add: MustParse("da + db"),
	Sub: MustParse("da - db"),
	Mul: MustParse("da*b + a*db"),
	Div: MustParse("(da - a/b*db)/b"),
	// The cases keep 0^b from giving 0·∞.
	Pow: MustParse("(0 if a == 0 and b < 1 else b*a^(b - 1))*da + (0 if a == 0 else a^b*log(a))*db"),
}

var (
	fixedPowerRule = MustParse("b*a^(b - 1)*da")
	choiceRules    = map[string]*Expr{"max": MustParse("da if a > b else db"), "min": MustParse("da if a < b else db")}
)

// Derivative returns the simplified derivative of the scalar formula e with
// respect to name. At a kink it follows the case that e itself takes, and abs
// has slope 0 at 0. It refuses a result of more than MaxNodes nodes.
func Derivative(e *Expr, name string) (d *Expr, err error) {
	defer catch(&err)
	if d = derive(Simplify(e), name); Size(d) > MaxNodes {
		return nil, Errorf(e.Pos, "the derivative of this formula has more than %d nodes", MaxNodes)
	}
	return d, nil
}

func derive(e *Expr, name string) *Expr {
	rule := rules[e.Op]
	switch f, elementary := Elementary[e.Name]; {
	case e.Op == Name && e.Name == name:
		return Num(1)
	case e.Op == Cases:
		return simplify(e.With(e.Args[0], derive(e.Args[1], name), derive(e.Args[2], name)))
	case e.Op == Over && e.Name == "sum" && e.Var != name:
		return simplify(e.With(e.Args[0], e.Args[1], derive(e.Args[2], name)))
	case e.Op == Call && elementary && len(e.Args) == 1:
		outer := instantiate(f.derivative, e.Pos, map[string]*Expr{"u": e.Args[0]})
		return simplify(New(Mul, outer, derive(e.Args[0], name)))
	case e.Op == Call && len(e.Args) == 2:
		rule = choiceRules[e.Name]
	case e.Op == Pow && e.Args[1].Op == Number:
		rule = fixedPowerRule
	}
	if rule == nil {
		if Mentions(e, name) {
			panic(Errorf(e.Pos, "cannot differentiate %v with respect to %s", e, name))
		}
		return Num(0)
	}
	operands := map[string]*Expr{}
	for i, a := range e.Args {
		operands["ab"[i:i+1]], operands["d"+"ab"[i:i+1]] = a, derive(a, name)
	}
	return instantiate(rule, e.Pos, operands)
}

// instantiate puts operands, which are simplified already, into a rule.
func instantiate(rule *Expr, pos Pos, operands map[string]*Expr) *Expr {
	return Rewrite(rule, func(e *Expr) *Expr {
		if e.Op == Name {
			return operands[e.Name]
		}
		e.Pos = pos
		return simplify(e)
	})
}
