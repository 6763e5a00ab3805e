package formula

// differentials give the derivative of an operation on u and v, whose own derivatives are du and dv.
var differentials = map[Op]*Expr{
	Neg: MustParse("-du"),
	Add: MustParse("du + dv"),
	Sub: MustParse("du - dv"),
	Mul: MustParse("du*v + u*dv"),
	Div: MustParse("(du - u/v*dv)/v"),
	// The cases keep 0^v from giving 0·∞.
	Pow: MustParse("(0 if u == 0 and v < 1 else v*u^(v - 1))*du + (0 if u == 0 else u^v*log(u))*dv"),
}

var fixedPower = MustParse("v*u^(v - 1)*du")

// Derivative returns the simplified derivative of the scalar formula e with
// respect to name. At a kink it follows the case that e itself takes, and abs
// has slope 0 at 0. It refuses a result of more than MaxNodes nodes.
func Derivative(e *Expr, name string) (d *Expr, err error) {
	defer Catch(&err)
	if d = derive(Simplify(e), name); Size(d) > MaxNodes {
		return nil, Errorf(e.Pos, "the derivative of this formula has more than %d nodes", MaxNodes)
	}
	return d, nil
}

func derive(e *Expr, name string) *Expr {
	rule := differentials[e.Op]
	switch f := e.Function(); {
	case e.Op == Name && e.Name == name:
		return Num(1)
	case e.Op == Cases:
		return simplify(e.With(e.Args[0], derive(e.Args[1], name), derive(e.Args[2], name)))
	case e.Op == Over && e.Name == "sum" && e.Var != name:
		return simplify(e.With(e.Args[0], e.Args[1], derive(e.Args[2], name)))
	case f != nil:
		rule = f.differential
	case e.Op == Pow && e.Args[1].Op == Number:
		rule = fixedPower
	}
	if rule == nil {
		if Mentions(e, name) {
			panic(Errorf(e.Pos, "cannot differentiate %v with respect to %s", e, name))
		}
		return Num(0)
	}
	operands := map[string]*Expr{}
	for i, a := range e.Args {
		operands["uv"[i:i+1]], operands["d"+"uv"[i:i+1]] = a, derive(a, name)
	}
	// The operands are simplified already.
	return Rewrite(rule, func(part *Expr) *Expr {
		if part.Op == Name {
			return operands[part.Name]
		}
		part.Pos = e.Pos
		return simplify(part)
	})
}
