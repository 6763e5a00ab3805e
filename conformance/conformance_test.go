package conformance

import (
	"os"
	"runtime/debug"
	"testing"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/builtin"
	"github.com/optbench/optbench/spec"
)

// The interpreter makes much garbage and keeps little, so at the usual pace collections take a quarter of the time.
func TestMain(m *testing.M) {
	debug.SetGCPercent(600)
	m.Run()
}

// slow is a function because the test cache sees only what is read while tests run.
func slow() bool { return os.Getenv("OPTBENCH_SLOW") != "" }

// exhaustive adds what would take CI past its time.
func exhaustive() bool { return os.Getenv("OPTBENCH_SLOW") == "all" }

func load(t testing.TB, name string) *spec.Solver {
	t.Helper()
	s, err := spec.LoadSolver(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func parse(t testing.TB, text string) *spec.Solver {
	t.Helper()
	s, err := spec.ParseSolver("mine.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func lineSearchAlgorithms() (found []*solvers.Algorithm) {
	for _, a := range builtin.Algorithms {
		if a.Driver == solvers.LineSearchDriver {
			found = append(found, a)
		}
	}
	return found
}

func TestShippedSolversConform(t *testing.T) {
	for _, a := range lineSearchAlgorithms() {
		t.Run(a.Name, func(t *testing.T) {
			if err := TestAlgorithm(a, a.Name); err != nil {
				t.Error(err)
			}
		})
	}
}
