package formula

// Simplify returns a scalar formula equal to e wherever e is finite. It folds
// arithmetic on numbers, drops zeros and ones, moves signs outwards, and gives
// log(1 + exp(t)), 1/(1 + exp(t)) and log(cosh(t)) forms that cannot overflow.
// Numbers in the result may be negative. A problem's hash is of this form.
func Simplify(e *Expr) *Expr { return Rewrite(e, simplify) }

// simplify takes an operation whose operands are simplified already.
func simplify(e *Expr) *Expr {
	if v, ok := fold(e); ok {
		return &Expr{Op: Number, Value: v, Pos: e.Pos}
	}
	if len(e.Args) == 0 {
		return e
	}
	build := func(op Op, args ...*Expr) *Expr { return simplify(&Expr{Op: op, Args: args, Pos: e.Pos}) }
	switch a, b := e.Args[0], e.Args[len(e.Args)-1]; e.Op {
	case Neg:
		if a.Op == Neg {
			return a.Args[0]
		}
	case Add:
		switch {
		case a.is(0):
			return b
		case b.is(0):
			return a
		case b.negative():
			return build(Sub, a, build(Neg, b))
		case a.Op == Neg:
			return build(Sub, b, a.Args[0])
		}
	case Sub:
		switch {
		case b.is(0):
			return a
		case a.is(0):
			return build(Neg, b)
		case b.negative():
			return build(Add, a, build(Neg, b))
		}
	case ElemMul:
		return build(Mul, a, b)
	case ElemDiv:
		return build(Div, a, b)
	case Mul, Div:
		return simplifyProduct(e, a, b, build)
	case Pow:
		switch {
		case b.is(0):
			return Num(1)
		case b.is(1):
			return a
		}
	case Cases:
		if e.Args[1].Op == Number && Same(e.Args[1], b) {
			return b
		}
	case Over:
		if e.Name == "sum" && b.is(0) {
			return b
		}
	case Call:
		if t := onePlusExp(a); e.calls("log") && t != nil {
			return Apply("softplus", t)
		} else if e.calls("log1p") && a.calls("exp") {
			return Apply("softplus", a.Args[0])
		} else if e.calls("log") && a.calls("cosh") {
			return Apply("logcosh", a.Args[0])
		}
	}
	return e
}

func simplifyProduct(e, a, b *Expr, build func(Op, ...*Expr) *Expr) *Expr {
	switch t := onePlusExp(b); {
	case a.is(0) || b.is(1):
		return a
	case a.negative():
		return build(Neg, build(e.Op, build(Neg, a), b))
	case b.negative():
		return build(Neg, build(e.Op, a, build(Neg, b)))
	case e.Op == Div && a.is(1) && t != nil:
		return Apply("sigmoid", build(Neg, t))
	case e.Op == Div && b.is(2):
		return build(Mul, Num(0.5), a)
	case e.Op == Div:
		return e
	case b.is(0) || a.is(1):
		return b
	case b.Op == Number && a.Op != Number:
		return build(Mul, b, a)
	case a.Op == Number && b.Op == Mul && b.Args[0].Op == Number: // 0.5*(2*t); may change the rounding
		return build(Mul, build(Mul, a, b.Args[0]), b.Args[1])
	}
	return e
}

// fold evaluates arithmetic on numbers where every machine gives the same bits.
func fold(e *Expr) (float64, bool) {
	var values []float64
	for _, a := range e.Args {
		if a.Op != Number {
			return 0, false
		}
		values = append(values, a.Value)
	}
	level := e.level()
	exact := level == levelSum || level == levelProduct || e.Op == Neg || e.calls("sqrt") || e.calls("abs") ||
		e.Op == Pow && values[1] == float64(int16(values[1]))
	if !exact {
		return 0, false
	}
	return Arithmetic(e, values...)
}

// onePlusExp returns t if e is 1 + exp(t), and otherwise nil.
func onePlusExp(e *Expr) *Expr {
	for i, a := range e.Args {
		if e.Op == Add && a.calls("exp") && e.Args[1-i].is(1) {
			return a.Args[0]
		}
	}
	return nil
}

func (e *Expr) is(v float64) bool   { return e.Op == Number && e.Value == v }
func (e *Expr) negative() bool      { return e.Op == Neg || e.Op == Number && e.Value < 0 }
func (e *Expr) calls(f string) bool { return e.Op == Call && e.Name == f && len(e.Args) == 1 }
