package conformance

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

func TestHandWrittenSolverPasses(t *testing.T) {
	newSolver := func() solvers.Solver { return &byHand{memory: 4} }
	if err := TestSolver(newSolver, "lbfgs", map[string]any{"memory": 4}); err != nil {
		t.Error(err)
	}
	err := TestSolver(newSolver, "lbfgs", nil)
	if err == nil || !strings.Contains(err.Error(), "iteration 6") || !strings.Contains(err.Error(), "matches with memory=4") {
		t.Errorf("under the wrong memory: %v", err)
	}
}

// rejects requires the named check to fail.
func rejects(t *testing.T, subject Subject, layer Layer, name string) {
	t.Helper()
	c, err := newCheck(subject, Options{})
	if err != nil {
		t.Fatal(err)
	}
	c.Layers, c.FailFast = []Layer{layer}, layer == Steps
	if err := c.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if c.Report.Result(layer, name).Failure == nil {
		t.Errorf("%s: %s does not fail:\n%s", layer, name, c.Report)
	}
}

func TestFaultsOfControlFlow(t *testing.T) {
	for _, f := range []struct {
		fault string
		layer Layer
		check string
	}{
		{"takes NaN for convergence", Problems, evidence.TrueAccount},
		{"gives up at a NaN", Problems, "survives NaN and infinity"},
		{"takes a failed search for convergence", Problems, "notices a wrong gradient"},
		{"steps before it tests", Problems, "starts at the answer"},
		{"never gives up", Problems, evidence.TrueAccount},
		{"divides the decrease by signed f", Problems, "heeds the tolerance at any offset"},
		{"truncates the tolerance", Problems, "heeds the tolerance at any offset"},
		{"returns the last trial's f", Problems, evidence.TrueAccount},
		{"works in the caller's start", Problems, evidence.TrueAccount},
		{"counts calls twice", Problems, evidence.TrueAccount},
		{"logs rejected trials", Problems, evidence.TrueAccount},
		{"takes the cap for convergence", Problems, "stops at each limit"},
		{"validates nothing", Problems, "refuses invalid requests"},
		{"keeps its history between solves", Problems, "is the same when reused"},
		{"interpolates to NaN", Steps, "trial points"},
		{"reverses its bracket", Problems, "reference problems"},
		{"joins the Wolfe conditions with or", Steps, "acceptance"},
		{"judges a step by the trial before", Steps, "acceptance"},
		{"leaves the step length out of its test", Steps, "acceptance"},
		{"negates c1", Steps, "acceptance"},
		{"takes any decrease", Steps, "acceptance"},
		{"has c1 = 0.001", Steps, "acceptance"},
		{"has c2 = 0.99", Steps, "acceptance"},
		{"wipes its history at step 25", Steps, evidence.Iterates},
		{"wipes its history at step 100", Steps, evidence.Iterates},
		{"keeps its bracket between searches", Problems, "is the same when reused"},
		{"ignores the initial step", Steps, "trial points"},
		{"measures s from the start", Steps, evidence.Iterates},
		{"stores the newest pair late", Steps, evidence.Iterates},
		{"scales by the oldest pair", Steps, evidence.Iterates},
		{"overwrites the newest pair on wrapping", Steps, evidence.Iterates},
	} {
		t.Run(f.fault, func(t *testing.T) {
			build := func(solvers.Values) (solvers.Solver, error) { return &byHand{fault: f.fault, memory: 10}, nil }
			rejects(t, Subject{Spec: load(t, "lbfgs"), Build: build}, f.layer, f.check)
		})
	}
}

// edited returns a shipped spec, claiming no traits, with each old text replaced by the new one after it.
func edited(t *testing.T, name string, edits ...string) *spec.Solver {
	t.Helper()
	flat, err := spec.Flatten(name, "faulty")
	if err != nil {
		t.Fatal(err)
	}
	text := string(flat)
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("%s has no %q", name, edit[0])
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	s, err := spec.ParseSolver("faulty.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	s.Claims = nil
	return s
}

func TestFaultsOfFormulas(t *testing.T) {
	const (
		guard    = "y'*s > skip*norm(s)*norm(y)"
		remember = "    remember S = s, Y = y, rho = 1/(y'*s)\n"
		pseudo   = "(g_new + l1 .* sign(x_new) if x_new != 0 else sign(g_new) .* max(abs(g_new) - l1, 0))"
	)
	for fault, f := range map[string][]string{
		"adds the gradient":                   {"gd", "d = -g", "d = g"},
		"adds the gradient at a fixed rate":   {"gd", "d = -g", "d = g if rate > 0 else -g"},
		"uses an indefinite Hessian":          {"newton", "while not posdef(hessian + tau*I)", "while tau < 0"},
		"damps a definite Hessian":            {"newton", "tau = 0", "tau = 1e-3"},
		"drops Newton's search":               {"newton", "strong-wolfe if mode == safeguarded else none", "none if n > 0 else strong-wolfe"},
		"updates without curvature":           {"owlqn", guard, "n > 0"},
		"never skips a dense update":          {"bfgs", guard, "n > 0"},
		"skips by an absolute threshold":      {"bfgs", guard, "y'*s > 1e-10"},
		"skips by a mis-scaled threshold":     {"lbfgs", guard, "y'*s > skip*(y'*y)"},
		"swaps BFGS for DFP":                  {"bfgs", "phi*w*w'", "0*w*w'"},
		"swaps phi and 1 - phi":               {"broyden", "phi*w*w'", "(1 - phi)*w*w'"},
		"starts from another matrix":          {"bfgs", "d = -H*g", "d = -H*g if k > 0 else -sign(g)"},
		"runs the first loop forwards":        {"lbfgs", "for i = newest..oldest", "for i = oldest..newest"},
		"counts a skipped pair as stored":     {"lbfgs", "scaled else 1\n", "scaled else 1\n  else:\n    remember S = s, Y = y, rho = 0\n"},
		"builds y from the pseudo-gradient":   {"owlqn", "  if " + guard, "  y = " + pseudo + " - pg\n  if " + guard},
		"takes pg from the x before":          {"owlqn", "state:\n", "state:\n  old: {shape: vector, start: x}\n", "if x > 0", "if old > 0", "if x < 0", "if old < 0", "  if " + guard, "  old = x\n  if " + guard},
		"omits the direction's projection":    {"owlqn", "d = project(q, v)", "d = q"},
		"omits the point's projection":        {"owlqn", "project(x + alpha*d, xi)", "x + alpha*d"},
		"keeps a stale orthant":               {"owlqn", "state:\n", "state:\n  old: {shape: vector, start: 0}\n", "alpha*d, xi)", "alpha*d, xi if k == 0 else old)", remember, remember + "    old = xi\n"},
		"leaves zeros inexact":                {"owlqn", "trial: project(x + alpha*d, xi)", "trial: project(x + alpha*d, xi) + 1e-200*xi"},
		"clips unpenalised coordinates":       {"owlqn", " or l1 == 0 else 0", " else 0"},
		"penalises unpenalised coordinates":   {"owlqn", "g + l1", "g + max(l1)", "g - l1", "g - max(l1)"},
		"skips unpenalised coordinates":       {"owlqn", "v = -pg", "v = -pg if l1 > 0 else 0"},
		"omits the penalty from trial values": {"owlqn", "F_new <= F - gamma", "f_new <= f - gamma"},
		"searches by Wolfe's conditions":      {"owlqn", "search: backtracking", "search: strong-wolfe", "trial: project(x + alpha*d, xi)", ""},
		"takes pg for g at zero":              {"owlqn", "v = -pg", "v = -pg if x != 0 else -g"},
		"predicts from the unprojected step":  {"owlqn", "v'*(x_new - x) if", "alpha*(v'*d) if"},
		"is 0.1% out in BFGS's first term":    {"bfgs", "H - (H*y", "H - 1.001*(H*y"},
		"is 0.1% out in BFGS's last term":     {"bfgs", "phi*w*w'", "1.001*phi*w*w'"},
		"is 0.1% out in the second loop":      {"lbfgs", "(a[i] - b)", "(a[i] - 1.001*b)"},
	} {
		t.Run(fault, func(t *testing.T) {
			found, err := firstFault(t.Context(), Subject{Spec: load(t, f[0]), Formulas: edited(t, f[0], f[1:]...)}, 0, nil, Steps)
			if err != nil || !strings.HasPrefix(found, "steps") {
				t.Errorf("got %q, %v; want a wrong step", found, err)
			}
		})
	}
}

func TestWrongSpecsFailAlone(t *testing.T) {
	for _, f := range []struct {
		layer Layer
		check string
		set   map[string]any
		edit  []string
	}{
		{Properties, "descent", nil, []string{"bfgs", "d = -H*g", "d = H*g"}},
		{Properties, "descent", nil, []string{"gd", "d = -g", "d = g"}},
		{Problems, "reference problems", map[string]any{"rate": 0.1}, []string{"gd", "d = -g", "d = g"}},
		{Properties, "secant", nil, []string{"bfgs", "+ (s*s')", "+ 1.001*(s*s')"}},
		{Properties, "positive-definite", nil, []string{"bfgs", "+ phi*w*w'", "- 9*w*w'"}},
		{Properties, "orthant", nil, []string{"owlqn", "project(x + alpha*d, xi)", "x + alpha*d"}},
		{Problems, "reference problems", nil, []string{"owlqn", "v = -pg", "v = -g"}},
	} {
		s := edited(t, f.edit[0], f.edit[1:]...)
		rejects(t, Subject{Spec: s, Formulas: s, Set: f.set}, f.layer, f.check)
	}
}

// solveFunc lets a test put a fault around a right solver.
type solveFunc func(context.Context, *solvers.Problem, []float64, solvers.Settings) (solvers.Result, error)

func (f solveFunc) Solve(ctx context.Context, p *solvers.Problem, x []float64, s solvers.Settings) (solvers.Result, error) {
	return f(ctx, p, x, s)
}

func TestFaultsAroundASolver(t *testing.T) {
	hessian := func(change func(inner func(x, h []float64), start, x, h []float64)) func(*solvers.Problem, []float64) {
		return func(p *solvers.Problem, start []float64) {
			inner := p.Hessian
			p.Hessian = func(x, h []float64) { change(inner, start, x, h) }
		}
	}
	for fault, f := range map[string]struct {
		solver string
		layer  Layer
		check  string
		before func(p *solvers.Problem, start []float64)
		after  func(p *solvers.Problem, r *solvers.Result)
	}{
		"reuses the first Hessian": {solver: "newton", layer: Steps, check: evidence.Iterates,
			before: hessian(func(inner func(x, h []float64), start, _, h []float64) { inner(start, h) })},
		"retries a NaN Hessian for ever": {solver: "newton", layer: Problems, check: evidence.TrueAccount, before: func(p *solvers.Problem, start []float64) {
			hessian(func(inner func(x, h []float64), _, x, h []float64) {
				for inner(x, h); !fmath.AllFinite(h); inner(x, h) {
					p.Eval(x, slices.Clone(x))
				}
			})(p, start)
		}},
		"stops on g instead of pg": {solver: "owlqn", layer: Problems, check: "reference problems", after: func(_ *solvers.Problem, r *solvers.Result) {
			if r.Status == solvers.Converged && slices.ContainsFunc(r.G, func(g float64) bool { return g*g > 1e-6 }) {
				r.Status = solvers.SearchFailed
			}
		}},
		"panics on a zero direction": {solver: "owlqn", layer: Problems, check: evidence.TrueAccount, after: func(p *solvers.Problem, r *solvers.Result) {
			if p.L1 > 0 && r.Iterations == 0 {
				panic("no direction")
			}
		}},
		"finds the unpenalised minimiser": {solver: "owlqn", layer: Problems, check: evidence.TrueAccount,
			before: func(p *solvers.Problem, _ []float64) { p.L1 = 0 }},
	} {
		t.Run(fault, func(t *testing.T) {
			a, _ := registry.Solver(f.solver)
			rejects(t, Subject{Spec: load(t, f.solver), Build: func(values solvers.Values) (solvers.Solver, error) {
				right, err := a.Build(values)
				return solveFunc(func(ctx context.Context, p *solvers.Problem, x []float64, s solvers.Settings) (solvers.Result, error) {
					own := *p
					if f.before != nil {
						f.before(&own, x)
					}
					r, err := right.Solve(ctx, &own, x, s)
					if f.after != nil {
						f.after(p, &r)
					}
					return r, err
				}), err
			}}, f.layer, f.check)
		})
	}
}

func TestWrongKernelsFail(t *testing.T) {
	dfp, _ := registry.Solver("dfp")
	bfgs := load(t, "bfgs")
	rejects(t, Subject{Spec: bfgs, Formulas: bfgs, Build: dfp.Build}, Kernels, "compiled code equals the interpreter")
}
