package conformance

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/interp"
)

// condition is a test that a search's point must meet.
type condition struct {
	name  string
	claim *formula.Expr
	pos   formula.Pos
}

var (
	decrease  = formula.MustParse("F_new <= F + c1*alpha*_slope")
	curvature = formula.MustParse("abs(_slope_new) <= c2*abs(_slope)")
)

func (f *shadowing) tests() []condition {
	search := f.statement("direction", "_search").Pos
	switch accept := f.statement("accept", "_accepted"); f.search() {
	case solvers.StrongWolfe:
		return []condition{{"Wolfe's condition of decrease", decrease, search}, {"Wolfe's condition of curvature", curvature, search}}
	case solvers.Backtracking:
		return []condition{{"the acceptance test", accept.Value, accept.Pos}}
	}
	return nil
}

// judgeAcceptance tests the point that the machines have arrived at. Unless its
// step length is trusted, a failure proves nothing.
func (f *shadowing) judgeAcceptance(trusted bool) {
	for _, t := range f.tests() {
		switch v := f.machines.Judge(t.claim); {
		case !trusted || f.unsure && !v.MayHold || v.MayHold && v.MayFail:
			f.tally(Steps, acceptance, undecided)
		case v.MayHold:
			f.tally(Steps, acceptance, confirmed)
		default:
			message := fmt.Sprintf("the step, at alpha = %s, fails %s", number(f.scalars("alpha")[0]), t.name)
			f.fail(acceptance, broken(message, t.claim, t.pos, v))
		}
	}
}

func (f *shadowing) judgeProperties(properties []spec.Property, trusted bool) {
	for _, p := range properties {
		if !trusted {
			f.tally(Properties, p.Name, undecided)
		} else if v := f.machines.Judge(p.Claim); v.MayHold {
			f.tally(Properties, p.Name, confirmed)
		} else {
			f.report.result(Properties, p.Name).fail(f.locate(broken("the claim is false", p.Claim, p.Claim.Pos, v)))
		}
	}
}

func broken(message string, claim *formula.Expr, pos formula.Pos, v interp.Verdict) Failure {
	failure := Failure{Message: message, Formula: cite(claim, pos)}
	if v.False != nil {
		failure.Got = fmt.Sprintf("%s on the left and %s on the right", number(v.Left), number(v.Right))
		failure.Want = v.False.String()
	}
	return failure
}

// misstep describes a point that is not the spec's.
func (f *shadowing) misstep(message string, m match) Failure {
	i := m.worst
	failure := Failure{
		Message: fmt.Sprintf("%s: it is off by %.2g of the step", message, floats.Distance(m.got, m.want, 2)/m.length),
		Got:     fmt.Sprintf("x[%d] = %v", i, m.got[i]),
		Want:    fmt.Sprintf("x[%d] = %v ± %.1e", i, m.want[i], m.tol[i]),
	}
	if m.alphas != nil && !math.IsNaN(m.alphas[0]) {
		failure.Want += ", at alpha = " + number(m.alphas[0])
	}
	s := f.statement("trial", "x_new")
	if s.Implicit {
		s = f.statement("direction", "d")
	}
	failure.Formula, failure.Inputs = cite(s, s.Pos), f.inputs(s)
	return failure
}

// inputs lists the assignments that feed s, in the order in which they ran.
func (f *shadowing) inputs(s *formula.Stmt) (cited []Formula) {
	blocks := []string{"update", "direction"}
	if f.k == 0 {
		blocks[0] = "start"
	}
	var all []*formula.Stmt
	for _, name := range blocks {
		formula.WalkBlock(f.spec.Block(name), func(t *formula.Stmt) bool {
			if t.Kind == formula.Assign && !t.Implicit && t.Target.Name != "alpha" {
				all = append(all, t)
			}
			return true
		})
	}
	used := []*formula.Stmt{s}
	for i := 0; i < len(used); i++ {
		for _, t := range all {
			if formula.Mentions(used[i].Value, t.Target.Name) && !slices.Contains(used, t) {
				used = append(used, t)
			}
		}
	}
	for _, t := range all {
		if t != s && slices.Contains(used, t) {
			cited = append(cited, *cite(t, t.Pos))
		}
	}
	return cited
}
