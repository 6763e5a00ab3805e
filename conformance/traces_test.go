package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers/registry"
)

func traceOf(t *testing.T, name string, set map[string]any, c objectives.Case) *bytes.Reader {
	t.Helper()
	a, _ := registry.Solver(name)
	solver, err := a.New(set)
	if err != nil {
		t.Fatal(err)
	}
	return record(t, solver, load(t, name), c, 15)
}

func TestExplanations(t *testing.T) {
	for _, c := range []struct {
		solver     string
		set        map[string]any
		spec, want string
	}{
		{"bfgs", map[string]any{"h0": "identity"}, "bfgs", "matches with h0=identity"},
		{"dfp", nil, "bfgs", "this is dfp"},
		{"broyden", map[string]any{"phi": 0.3}, "broyden", "matches with phi=0.3"},
		{"lbfgs", map[string]any{"memory": 3}, "lbfgs", "matches with memory=3"},
	} {
		report, err := CheckTrace(t.Context(), traceOf(t, c.solver, c.set, objectives.Bowl(0, 6)), load(t, c.spec), nil)
		if err != nil || report.Verdict() != Fail || !slices.Equal(report.Explanations, []string{c.want}) {
			t.Errorf("want a failure and %q; got %v, %v", c.want, report, err)
		}
	}
}

func TestATraceShowsATenthOfAPercent(t *testing.T) {
	for name, edit := range map[string][]string{"bfgs": {"+ (s*s')", "+ 1.001*(s*s')"}, "lbfgs": {"- a[i]*Y[i]", "- 1.001*a[i]*Y[i]"}} {
		wrong := edited(t, name, edit...)
		c, _ := newCheck(Subject{Spec: wrong, Formulas: wrong}, Options{})
		solver, _ := c.Solver(c.Values)
		// A reader that cannot seek gets no explanations.
		report, err := CheckTrace(t.Context(), io.MultiReader(record(t, solver, wrong, objectives.Bowl(0, 6), 15)), load(t, name), nil)
		if err != nil {
			t.Fatal(err)
		}
		if r := report.FirstFailure(); r == nil || r.Name != evidence.Iterates || r.Failure.Iteration != 2 || r.Failure.TraceLine != 3 {
			t.Errorf("want iteration 2 to fail:\n%v", report)
		}
	}
}

func TestTracesThatProveNothing(t *testing.T) {
	steepest, _ := io.ReadAll(traceOf(t, "gd", nil, objectives.Bowl(0, 6)))
	for name, r := range map[string]io.Reader{
		"restarts at every step": bytes.NewReader(bytes.ReplaceAll(steepest, []byte("}\n"), []byte(`,"restarted":true}`+"\n"))),
		"has one unknown":        traceOf(t, "gd", nil, objectives.Bowl(0, 1)),
		"is lost in rounding":    traceOf(t, "gd", nil, objectives.Quadratic(1e15, 1e15, 1e15).From(1e15+9, 1e15-20, 1e15+3)),
	} {
		if report, err := CheckTrace(t.Context(), r, load(t, "bfgs"), nil); err != nil || report.Verdict() != Undecided {
			t.Errorf("a trace that %s: %v, %v", name, report, err)
		}
	}
}

func TestRoundedNumbersAreBadInput(t *testing.T) {
	for want, round := range map[string]func(float64) float64{
		"single precision": func(v float64) float64 { return float64(float32(v)) },
		"6 significant":    func(v float64) float64 { _, _ = fmt.Sscan(fmt.Sprintf("%.6g", v), &v); return v },
	} {
		var text []byte
		for rec := range trace.Read(traceOf(t, "bfgs", nil, objectives.Bowl(0, 6))) {
			for i := range rec.X {
				rec.X[i], rec.G[i] = round(rec.X[i]), round(rec.G[i])
			}
			text = rec.Append(text)
		}
		_, err := CheckTrace(t.Context(), bytes.NewReader(text), load(t, "bfgs"), nil)
		if _, ok := errors.AsType[*trace.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a fault that names %s", err, want)
		}
	}
}

func TestMemoryDoesNotGrowWithATrace(t *testing.T) {
	const steps = 3000
	reader, writer := io.Pipe()
	var heap []uint64
	go func() {
		x := []float64{1, 2}
		for k := range steps + 1 {
			g := []float64{x[0], 3 * x[1]}
			_, _ = writer.Write((&trace.Record{Point: trace.Point{X: x, F: (x[0]*g[0] + x[1]*g[1]) / 2, G: g}}).Append(nil))
			x = []float64{x[0] - 1e-3*g[0], x[1] - 1e-3*g[1]}
			if k == 100 || k == steps {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				heap = append(heap, stats.HeapAlloc)
			}
		}
		writer.Close()
	}()
	report, err := CheckTrace(t.Context(), reader, load(t, "gd"), map[string]any{"rate": 1e-3})
	if err != nil || report.Result(Steps, evidence.Iterates).Passed != steps {
		t.Fatal(report, err)
	}
	if heap[1] > heap[0]+steps*32 {
		t.Errorf("the heap grew from %d to %d bytes", heap[0], heap[1])
	}
}
