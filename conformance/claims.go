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

func (f *shadowing) tests() (all []condition) {
	if search := f.statement("direction", "_search").Pos; f.search() == solvers.StrongWolfe {
		all = []condition{{"Wolfe's condition of decrease", decrease, search}, {"Wolfe's condition of curvature", curvature, search}}
	}
	if accept := f.statement("accept", "_accepted"); f.search() == solvers.Backtracking || f.spec.Accepts {
		all = append(all, condition{"the acceptance test", accept.Value, accept.Pos})
	}
	return all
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

// judgeProperties tests the claims about the direction, or else the others.
func (f *shadowing) judgeProperties(beforeStep, trusted bool) {
	for _, p := range f.spec.Properties {
		switch {
		case p.BeforeStep != beforeStep, p.Entries && f.machines[0].Stored() == 0:
		case !trusted:
			f.tally(Properties, p.Name, undecided)
		default:
			v := f.machines.Judge(p.Claim)
			if o := weighClaim(v, false); o != refuted {
				f.tally(Properties, p.Name, o)
			} else {
				f.report.result(Properties, p.Name).fail(f.locate(falseClaim("the claim is false", p, v)))
			}
		}
	}
}

func falseClaim(message string, p spec.Property, v interp.Verdict) Failure {
	failure := broken(message, p.Claim, p.Claim.Pos, v)
	if failure.Formula = cite(p, p.Brief.Pos); p.Where != nil && v.False != nil {
		failure.Want = p.Brief.String()
	}
	if p.Inherited {
		failure.Advice = fmt.Sprintf("the claim is inherited; a variant that departs from it on purpose can restate it, or write properties: {%s: null}", p.Name)
	}
	return failure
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
	failure.Formula, failure.Inputs = f.blame()
	return failure
}

// blame cites the statement that gives the trial point, and those that feed it.
func (f *shadowing) blame() (*Formula, []Formula) {
	s := f.statement("trial", "x_new")
	if s.Implicit {
		s = f.statement("direction", "d")
	}
	return cite(s, s.Pos), f.inputs(s)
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
