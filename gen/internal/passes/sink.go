package passes

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

var lent = []*ir.Type{ir.View, ir.LongView, ir.LentSquare}

// sink moves a question to the oracle into the guard that alone reads the
// answer, so that iterations which skip the guard do not pay for it.
func sink(p *ir.Program) {
	for _, entry := range p.Entries {
		for at := len(entry.Body) - 1; at >= 0; at-- {
			if ask := entry.Body[at]; ask.Callee() != nil && slices.Contains(lent, ask.Callee().Result) && !p.Kept.Has(ask.Target) {
				entry.Body = slices.Concat(entry.Body[:at], sunk(ask, entry.Body[at+1:]))
			}
		}
	}
}

// sunk returns body with ask as deep inside its guards as it can go.
func sunk(ask *ir.Stmt, body []*ir.Stmt) []*ir.Stmt {
	at := slices.IndexFunc(body, func(s *ir.Stmt) bool { return reads(ask.Target, s) })
	if at < 0 {
		return body
	}
	// A probe before the guard would change the point last evaluated.
	if oracle := ask.Value.Args[0]; body[at].Kind != ir.If || reads(oracle, body[:at]...) ||
		reads(ask.Target, body[at+1:]...) || (ir.Vars{}).Read(body[at].Value).Has(ask.Target) {
		return slices.Concat([]*ir.Stmt{ask}, body)
	}
	guard := body[at].MapNested(func(branch []*ir.Stmt) []*ir.Stmt { return sunk(ask, branch) })
	return slices.Concat(body[:at], []*ir.Stmt{guard}, body[at+1:])
}
