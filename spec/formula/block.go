package formula

// ParseBlock parses statements, of which there may be none. Any error is an *Error.
func ParseBlock(text string, at Locator) ([]*Stmt, error) {
	return parse(text, at, true, func(p *parser) []*Stmt {
		body := p.block()
		if p.peek().kind != endOfText {
			p.misaligned()
		}
		return body
	})
}

func (p *parser) misaligned() {
	p.fail(Errorf(p.pos(), "this line's indentation matches no block above it"))
}

// block parses the statements that are indented as the next one is.
func (p *parser) block() (body []*Stmt) {
	defer p.descend()()
	indent := p.peek().indent
	for p.peek().kind != endOfText && p.peek().indent == indent {
		body = append(body, p.statement())
	}
	if p.peek().indent > indent {
		p.misaligned()
	}
	return body
}

func (p *parser) statement() *Stmt {
	s, indent := &Stmt{Pos: p.pos()}, p.peek().indent
	switch {
	case p.accept("if"):
		s.Kind, s.Value = If, p.expr(levelCases)
	case p.accept("while"):
		s.Kind, s.Value = While, p.expr(levelCases)
	case p.accept("on"):
		s.Kind, s.Value = On, p.expr(levelCases)
	case p.accept("for"):
		if p.peek().kind != name {
			p.unexpected("a name")
		}
		s.Kind, s.Target = For, &Expr{Op: Name, Pos: p.pos()}
		s.Target.Name = p.next().text
		p.expect("=")
		s.Value, s.To = p.span()
	default:
		return p.simple()
	}
	s.Body = p.suite(indent)
	if s.Kind == If && p.peek().indent == indent && p.accept("else") {
		s.Else = p.suite(indent)
	}
	return s
}

// suite parses a colon and the body of a statement that is indented by indent.
func (p *parser) suite(indent int) []*Stmt {
	p.expect(":")
	if p.peek().kind == endOfLine {
		p.next()
	} else if p.peek().kind != endOfText {
		return []*Stmt{p.simple()}
	}
	if p.peek().indent <= indent {
		p.unexpected("an indented block")
	}
	return p.block()
}

// simple parses a statement that fills the rest of a line.
func (p *parser) simple() *Stmt {
	s := &Stmt{Kind: Remember, Pos: p.pos()}
	if p.accept("remember") {
		for more := true; more; more = p.accept(",") {
			field := p.assignment()
			if field.Target.Op != Name {
				p.fail(Errorf(field.Pos, "remember takes plain names").WithCure("write remember S = s, Y = y"))
			}
			s.Body = append(s.Body, field)
		}
	} else {
		s = p.assignment()
	}
	if p.peek().kind == endOfLine {
		p.next()
	} else if p.peek().kind != endOfText {
		p.unexpected("an operator")
	}
	return s
}

func (p *parser) assignment() *Stmt {
	if p.peek().kind != name {
		p.unexpected("a statement")
	}
	s := &Stmt{Kind: Assign, Pos: p.pos()}
	s.Target = p.atom(s.Pos)
	if !p.accept("=") {
		p.fail(Errorf(p.pos(), "expected \"=\", found %s", p.peek()).WithCure("a statement has the form name = formula"))
	}
	switch s.Target.Op {
	case Over:
		p.fail(Errorf(s.Pos, "cannot assign to a %s", s.Target.Name))
	case Call:
		s.Kind = Define
		seen := map[string]bool{}
		for _, a := range s.Target.Args {
			if a.Op != Name || seen[a.Name] {
				p.fail(Errorf(a.Pos, "the parameters of %s must be distinct names", s.Target.Name))
			}
			seen[a.Name] = true
		}
	}
	s.Value = p.expr(levelCases)
	return s
}
