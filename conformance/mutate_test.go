package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/spec"
)

func TestNoMutantSurvives(t *testing.T) {
	t.Parallel()
	lengthy := []string{"em-diagonal", "em-squarem", "em-student", "frank-wolfe", "lbfgs-cauchy", "lm", "owlqn-box", "owlqn-scaled", "owlqn-subspace", "prox-newton", "trust-box", "trust-cg", "trust-exact"}
	// The manual names these survivors, which are not equivalent.
	unreached := map[string]int{"frank-wolfe": 2, "trust-box": 2}
	names := []string{"lbfgs", "em-bernoulli"}
	if slow() {
		names = spec.SolverNames()
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if slices.Contains(lengthy, name) && !exhaustive() {
				t.Skip("set OPTBENCH_SLOW=all")
			}
			m, err := mutate(t.Context(), load(t, name), MutateOptions{}, true)
			if err != nil || m.FalseEntries != nil || len(m.those(Mutant.survived)) != unreached[name] {
				t.Error(m, err)
			}
		})
	}
}

func TestFalseEntriesFail(t *testing.T) {
	s := parse(t, "extends: gd\npin: {rate: 0.1}\nstate: {gain: null, idle: {shape: scalar, start: 0}}\nstep: rate\nupdate: null")
	for mutants, want := range map[string]string{
		"idle = 1":           "",
		"idle = 1, d = g":    "it is rejected",
		"idle = 1, idle = 7": "no such mutant",
	} {
		path := filepath.Join(t.TempDir(), "why.yaml")
		if err := os.WriteFile(path, []byte("equivalent: [{why: nothing reads it, mutants: ["+mutants+"]}]"), 0o644); err != nil {
			t.Fatal(err)
		}
		m, err := mutate(t.Context(), s, MutateOptions{Equivalent: path}, true)
		if err != nil {
			t.Fatal(err)
		}
		if (m.FalseEntries == nil) != (want == "") || want != "" && (m.Verdict() != Fail || !strings.Contains(m.FalseEntries[0].Fault, want)) {
			t.Errorf("with %s, want %q:\n%v", mutants, want, m)
		}
	}
}
