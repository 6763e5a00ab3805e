package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/solvers"
)

func TestEverySearchKeepsTheStepsAndClaims(t *testing.T) {
	for _, a := range lineSearchAlgorithms() {
		s := load(t, a.Name)
		i := slices.IndexFunc(s.Params, func(p solvers.Param) bool { return p.Name == "search" })
		if i < 0 {
			continue
		}
		for _, search := range s.Params[i].Choices {
			report, err := Check(t.Context(), Compiled(a, s, map[string]any{"search": search}), Options{Quick: !exhaustive()})
			if err != nil || report.Verdict() != Pass {
				t.Error(a.Name, search, report, err)
			}
		}
	}
}

func TestAssumptionsAndTheNamesOfProblems(t *testing.T) {
	const claim = "extends: lbfgs\nsearch: backtracking\nproperties: {convex: y'*s >= 0}\n"
	s := parse(t, claim)
	report, err := Check(t.Context(), Subject{Spec: s, Formulas: s}, Options{})
	if err != nil || report.Verdict() != Fail {
		t.Fatal(report, err)
	}
	name, _, _ := strings.Cut(report.FirstFailure().Failure.Problem, " ")
	p, start, err := Problem(name)
	if err != nil {
		t.Fatal(err)
	}
	g := make([]float64, len(start))
	if f := p.Smooth(start); p.Eval != nil && f != p.Eval(start, g) || len(start) == 0 {
		t.Errorf("%s starts at %v, where f = %v", name, start, f)
	}
	s = parse(t, claim+"assumes: [convex]")
	if report, err = Check(t.Context(), Subject{Spec: s, Formulas: s}, Options{}); err != nil || report.Verdict() != Pass {
		t.Error(report, err)
	}
}

func TestASpecsOwnNamesHideOurs(t *testing.T) {
	s := parse(t, `
driver: line-search
params: {search: {default: 2}, max_rounds: {default: 3}}
state: {jacobian: {shape: scalar, start: 1}}
direction: |
  lower = -g/search
  upper = max_rounds*jacobian
  residuals = lower/upper
  d = residuals
search: strong-wolfe
`)
	if s.Bounds || s.Residuals {
		t.Errorf("the traits are %+v", s.Traits)
	}
	if report, err := Check(t.Context(), Subject{Spec: s, Formulas: s}, Options{Quick: true}); err != nil || report.Verdict() != Pass {
		t.Error(report, err)
	}
}

// Settings that a parent gained must not fail a variant which replaces the formulas that read them.
func TestAVariantNeedNotHeedItsParentsChoices(t *testing.T) {
	reeves := parse(t, "extends: cg\nupdate: |\n  b = (g_new'*g_new)/(g'*g)\n  p = d\n  gain = alpha*(g'*d)\nproperties: {polak-ribiere: null}")
	says(t, alone(t, reeves), Pass)
	same := parse(t, "extends: cg\ndirection: |\n  q = b*p - g\n  d = q if g'*q < 0 else -g")
	says(t, against(t, same, load(t, "cg")), Pass)
	hiding := parse(t, "extends: gd\nstate: {f_old: {shape: scalar, start: 7}}\nstep: 1/norm(d) if f_old == 7 else -1")
	says(t, alone(t, hiding), Pass)
}
