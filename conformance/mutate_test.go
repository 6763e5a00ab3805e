package conformance

import (
	"testing"

	"github.com/optbench/optbench/conformance/internal/mutants"
)

func TestNoMutantSurvives(t *testing.T) {
	for _, a := range lineSearchAlgorithms() {
		if !slow() && a.Name != "lbfgs" {
			continue
		}
		t.Run(a.Name, func(t *testing.T) {
			s := load(t, a.Name)
			arguments, err := mutants.Arguments(s, "")
			if err != nil {
				t.Fatal(err)
			}
			all, equivalent := mutants.All(s), 0
			for _, m := range all {
				fate, err := judgeMutant(t.Context(), s, nil, m, arguments)
				if err != nil {
					t.Fatal(err)
				}
				if fate.survived() {
					t.Errorf("%s\n  -> %s", fate.Formula, fate.Becomes)
				} else if fate.Equivalent != "" {
					equivalent++
				}
			}
			t.Logf("%d mutants, %d equivalent", len(all), equivalent)
		})
	}
}
