package conformance

import (
	"os"
	"testing"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/spec"
)

// The first release wrote or shipped the specs and traces in this folder. None of them may be changed.
const stored = "testdata/format1/"

func TestStoredTracesConformToStoredSpecs(t *testing.T) {
	for _, name := range []string{"bfgs", "owlqn", "adam", "em"} {
		text, err := os.Open(stored + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		defer text.Close()
		report, err := CheckTrace(t.Context(), text, load(t, stored+name+".yaml"), nil)
		if err != nil {
			t.Fatal(err)
		}
		says(t, report, Pass)
	}
}

// Stored results name a loss or a problem by its hash.
func TestStoredLossAndProblemKeepTheirHashes(t *testing.T) {
	if l, err := spec.LoadLoss(stored + "loss.yaml"); err != nil || l.Hash != "95f9c34d7a8b6c2a" {
		t.Errorf("the loss is %+v, %v", l, err)
	}
	if p, err := problems.Open(problems.Request{Problem: stored + "problem.yaml"}); err != nil || p.Hash() != "781393bccc4e6522" {
		t.Errorf("the problem is %+v, %v", p, err)
	}
}
