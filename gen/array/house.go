package array

import (
	"slices"

	"github.com/optbench/optbench/gen/kernel"
)

// house puts vectors in the driver's buffers. A store to a line that the sweep
// has just read costs no fetch, where one to a buffer of its own does.
func house(p *Program) {
	p.housed = Names{}
	for _, entry := range p.Driver.Entries {
		body := p.Bodies[entry.Name]
		for _, output := range entry.Outputs {
			body = p.inOutput(body, output)
		}
		for _, spent := range entry.Spent {
			body = p.inSpent(body, spent)
		}
		p.Bodies[entry.Name] = body
	}
}

// inOutput builds a vector in the output that it ends up in, if panels build it.
func (p *Program) inOutput(body []*Stmt, output string) []*Stmt {
	at := slices.IndexFunc(body, func(s *Stmt) bool { return mentions(output, s) })
	if at < 0 {
		return body
	}
	step, stores := soleStep(body[at], kernel.Store)
	reads, _ := Effects(body[at])
	built := slices.IndexFunc(body[:at], func(s *Stmt) bool {
		return s.Method == "Combine" && reads[s.Fills] && p.local(s.Fills) && !mentions(s.Fills, body[at+1:]...)
	})
	if !stores || reads[output] || built < 0 {
		return body
	}
	name := body[built].Fills
	if step.Value.Name == name {
		body = slices.Concat(body[:at], body[at+1:])
	}
	return replaced(body, name, output)
}

// inSpent stores a new vector over the spent one whose last use is to make it.
func (p *Program) inSpent(body []*Stmt, spent string) []*Stmt {
	for at, s := range slices.Backward(body) {
		if !mentions(spent, s) {
			continue
		}
		if step, stores := soleStep(s, kernel.Store); stores && p.local(step.Name) && !mentions(step.Name, body[:at]...) && moves(step.Name, body) {
			p.housed[spent] = true
			body = replaced(body, step.Name, spent)
			body[at].Steps[0].Formula += ", in place of " + spent
			return body
		}
		break
	}
	return body
}

// local reports whether the named vector is the program's own, and never outlives an entry.
func (p *Program) local(name string) bool {
	return p.Classes[name] == Vector && !p.Kept[name] && p.Driver.Fields[name] == ""
}

// moves reports whether body hands the named vector on, so that it must be stored.
func moves(name string, body []*Stmt) bool {
	return contains(body, func(s *Stmt) bool { return s.Kind == Move && s.Value.Name == name })
}

func replaced(body []*Stmt, from, to string) []*Stmt {
	return renamed(body, func(ref string) string {
		if ref == from {
			return to
		}
		return ref
	})
}
