package passes

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// reuse puts vectors in the driver's buffers. A store to a cache line that the
// sweep has just read costs no fetch, where one to a buffer of its own does.
func reuse(p *ir.Program) {
	for _, entry := range p.Entries {
		for _, output := range entry.Outputs {
			entry.Body = inOutput(p, entry.Body, output)
		}
		for _, spent := range entry.Spent {
			entry.Body = inSpent(p, entry.Body, spent)
		}
	}
}

// inOutput builds a vector in the output that it ends up in, if a panel product builds it.
func inOutput(p *ir.Program, body []*ir.Stmt, output *ir.Var) []*ir.Stmt {
	at := slices.IndexFunc(body, func(s *ir.Stmt) bool { return mentions(output, s) })
	if at < 0 {
		return body
	}
	step, stores := soleStep(body[at], ir.Write)
	built := slices.IndexFunc(body[:at], func(s *ir.Stmt) bool {
		return s.Callee() == ir.Combine && reads(s.Filled(), body[at]) && isLocal(p, s.Filled()) && !mentions(s.Filled(), body[at+1:]...)
	})
	if !stores || reads(output, body[at]) || built < 0 {
		return body
	}
	vector := body[built].Filled()
	if array(step.Value) == vector {
		body = slices.Concat(body[:at], body[at+1:])
	}
	return ir.Substitute(body, map[*ir.Var]*ir.Expr{vector: output})
}

// inSpent stores a new vector, which a Move hands on, over the spent one whose last use is to make it.
func inSpent(p *ir.Program, body []*ir.Stmt, spent *ir.Var) []*ir.Stmt {
	for at, s := range slices.Backward(body) {
		if !mentions(spent, s) {
			continue
		}
		step, stores := soleStep(s, ir.Write)
		if !stores {
			break
		}
		vector := array(step.Target)
		moved := ir.Contains(body, func(s *ir.Stmt) bool { return s.Kind == ir.Move && s.Value == vector })
		if moved && isLocal(p, vector) && !mentions(vector, body[:at]...) {
			p.Reused[spent], body = 1, ir.Substitute(body, map[*ir.Var]*ir.Expr{vector: spent})
			body[at].Steps[0].Formula += ", in place of " + spent.Name
		}
		break
	}
	return body
}

// isLocal reports whether a vector is the program's own, and never outlives an entry.
func isLocal(p *ir.Program, v *ir.Var) bool { return isOwn(p, v) && !p.Kept.Has(v) }

func isOwn(p *ir.Program, v *ir.Expr) bool {
	return v.Op == ir.Variable && v.Type == ir.Vector && !p.Borrowed.Has(v)
}
