package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/spec"
)

// The modified secant of Zhang, Deng and Chen (1999). On a quadratic theta is 0.
const modifiedSecant = `extends: lbfgs
update: |
  theta = 6*(f - f_new) + 3*(g + g_new)'*s
  z = y + max(theta, -0.9*(y'*s))/(s'*s)*s
  if z'*s > skip*norm(s)*norm(z):
    remember S = s, Y = z, rho = 1/(z'*s)
    gamma = (z'*s)/(z'*z) if h0 == scaled else 1
`

// traitsOf spares the other layers.
func traitsOf(t *testing.T, subject Subject) *Report {
	t.Helper()
	c, err := newCheck(subject, Options{})
	if err == nil {
		err = examineTraits(t.Context(), c)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c.Report
}

func ownTraits(t *testing.T, s *spec.Solver, set map[string]any) *Report {
	t.Helper()
	return traitsOf(t, Subject{Spec: s, Formulas: s, Set: set})
}

func TestASlipCostsATrait(t *testing.T) {
	if lost := ownTraits(t, parse(t, modifiedSecant), nil).Lost; lost != nil {
		t.Errorf("the right variant has lost %v", lost)
	}
	for _, c := range []struct {
		was, is string
		lost    spec.Trait
		blamed  int
	}{
		{"/(s'*s)*s", "/norm(s)*s", spec.XScaleInvariant, 4},
		{"skip*norm(s)*norm(z)", "1e-10", spec.StrictlyFScaleInvariant, 5},
		{"f - f_new", "f_new - f", spec.QuadraticTermination, 0},
		{"f - f_new", "f + f_new", spec.OffsetInvariant, 0},
		{"g + g_new", "g - g_new", spec.SecantEquation, 0},
		{"/(s'*s)*s", "/(x_new'*s)*x_new", spec.OriginInvariant, 0},
		{"/(s'*s)*s", "/sum(abs(s))*sign(s)", spec.RotationInvariant, 0},
	} {
		report := ownTraits(t, parse(t, strings.Replace(modifiedSecant, c.was, c.is, 1)), nil)
		loss := report.Losses[c.lost]
		if !slices.Contains(report.Lost, c.lost) || (loss.Formula == nil) != (c.blamed == 0) || c.blamed > 0 && loss.Formula.Line != c.blamed {
			t.Errorf("with %s, want %s lost at line %d:\n%v", c.is, c.lost, c.blamed, report)
		}
	}
}

// The shipped specs' claims test what methods have. These are what the textbooks say that they lack.
func TestTraitsThatMethodsLack(t *testing.T) {
	for name, lacking := range map[string][]spec.Trait{
		"gd":        {spec.AffineInvariant, spec.UnitInvariant, spec.ExactOnParabola, spec.QuadraticTermination, spec.SuperlinearRate},
		"lbfgs":     {spec.AffineInvariant, spec.SuperlinearRate},
		"bfgs":      {spec.QuadraticRate},
		"newton-cg": {spec.FScaleInvariant, spec.QuadraticRate},
		"sgd":       {spec.RestsAtMinimum, spec.LinearRate},
		"adam":      {spec.RotationInvariant, spec.StrictlyFScaleInvariant},
	} {
		report := ownTraits(t, load(t, name), nil)
		for _, trait := range lacking {
			if slices.Contains(report.Traits, trait) || report.Unexamined[trait] != "" {
				t.Errorf("%s should lack %s:\n%v", name, trait, report)
			}
		}
	}
}

func TestClaimsOfTraits(t *testing.T) {
	says(t, ownTraits(t, parse(t, "extends: lbfgs\ntraits: [linear-rate, quadratic-rate]"), nil), Fail, "traits: quadratic-rate", "mine.yaml:2")
	says(t, ownTraits(t, parse(t, "extends: sgd\ntraits: secant-equation"), nil), Undecided, "not defined for steps on batches")
	says(t, ownTraits(t, parse(t, "driver: line-search\ndirection: d = -solve(hessian + 0.01*I, g)\nsearch: backtracking\ntraits: quadratic-termination"), nil), Fail, "the last of the exact searches leaves")
	// A claim is about the defaults, and a setting is shared with the parent.
	fixed := ownTraits(t, load(t, "gd"), map[string]any{"rate": 0.1})
	if says(t, fixed, Pass, "tested at its defaults"); slices.Contains(fixed.Traits, spec.FScaleInvariant) {
		t.Errorf("a fixed rate depends on f's scale:\n%v", fixed)
	}
	if child := ownTraits(t, parse(t, "extends: gd"), map[string]any{"rate": 0.1}); child.Lost != nil || len(child.Results) > 0 {
		t.Errorf("the child loses nothing, and claims nothing:\n%v", child)
	}
	if lost := traitsOf(t, Subject{Spec: load(t, "bfgs"), Formulas: load(t, "lbfgs")}).Lost; !slices.Contains(lost, spec.AffineInvariant) {
		t.Errorf("against bfgs, lbfgs has lost only %v", lost)
	}
	says(t, ownTraits(t, load(t, "em"), nil), Undecided, "Not examined: any trait")
}

func TestAPropertyWithItsOwnAssumption(t *testing.T) {
	const claim = "properties:\n  exact: {claim: z == y, assumes: quadratic}"
	says(t, alone(t, parse(t, modifiedSecant+claim)), Pass)
	says(t, alone(t, parse(t, modifiedSecant+"properties: {exact: z == y}")), Fail, "The property exact")
	says(t, alone(t, parse(t, strings.Replace(modifiedSecant, "6*", "5*", 1)+claim)), Fail, "The property exact")
	if parse(t, modifiedSecant+claim).Hash != parse(t, modifiedSecant+"traits: descends\nproperties: {exact: z == y}").Hash {
		t.Error("an assumption or a trait has changed the hash, and so the generated code")
	}
}

func TestVariantsFromPapers(t *testing.T) {
	if !slow() {
		t.Skip("set OPTBENCH_SLOW")
	}
	t.Parallel()
	paths, _ := filepath.Glob("testdata/variants/*.yaml")
	var caught, all int
	for _, path := range paths {
		s := load(t, path)
		if says(t, alone(t, s), Pass); !exhaustive() {
			continue
		}
		m, err := Mutate(t.Context(), s, MutateOptions{})
		if err != nil {
			t.Fatal(err)
		}
		some, of := m.caughtAlone()
		caught, all = caught+some, all+of
		t.Logf("%s: %d of %d", s.Name, some, of)
	}
	if len(paths) < 10 || 100*caught < 70*all {
		t.Errorf("in %d variants, %d of %d mutants fail or lose a trait", len(paths), caught, all)
	}
}

func TestTheManualAndTheSchemaHaveEveryTrait(t *testing.T) {
	page, err := os.ReadFile("../docs/conformance.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, trait := range spec.AllTraits {
		if !strings.Contains(string(page), fmt.Sprintf("`%s`", trait)) || !strings.Contains(spec.Schema, fmt.Sprintf("%q", trait)) {
			t.Errorf("%s is missing", trait)
		}
	}
}
