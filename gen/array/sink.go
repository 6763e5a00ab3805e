package array

import "slices"

// sink moves a question to the oracle into the guard that alone reads the
// answer, so that iterations which skip the guard do not pay for it.
func sink(p *Program) {
	for name, body := range p.Bodies {
		for at := len(body) - 1; at >= 0; at-- {
			if ask := body[at]; ask.Object == Oracle && p.Classes[ask.Name] == View && !p.Kept[ask.Name] {
				body = slices.Concat(body[:at], sunk(ask, body[at+1:]))
			}
		}
		p.Bodies[name] = body
	}
}

// sunk returns body with ask as deep inside its guards as it can go.
func sunk(ask *Stmt, body []*Stmt) []*Stmt {
	reads := func(body ...*Stmt) bool {
		names, _ := Effects(body...)
		return names[ask.Name]
	}
	at := slices.IndexFunc(body, func(s *Stmt) bool { return reads(s) })
	if at < 0 {
		return body
	}
	// A probe before the guard would change the point last evaluated.
	before, _ := Effects(body[:at]...)
	if body[at].Kind != If || before[Oracle] || reads(body[at+1:]...) {
		return slices.Concat([]*Stmt{ask}, body)
	}
	guard := body[at].mapNested(func(branch []*Stmt) []*Stmt { return sunk(ask, branch) })
	return slices.Concat(body[:at], []*Stmt{guard}, body[at+1:])
}
