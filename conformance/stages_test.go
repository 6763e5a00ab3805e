package conformance

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
)

func TestATraceOfStagesIsTheSolveItself(t *testing.T) {
	wide := &problems.Synthetic{Rows: 300, Cols: 3000, PerRow: 60, Seed: 1}
	for _, request := range []problems.Request{
		{Synthetic: wide, Loss: "logistic", L1: 0.3},
		{Synthetic: wide, Loss: "logistic", L1: 0.3, Intercept: true},
		{Synthetic: wide, Loss: "squares", L1: 0.3},
		{Synthetic: wide, Loss: "squares", L1: 0.3, Intercept: true},
		{Synthetic: &problems.Synthetic{Rows: 400, Cols: 300, Correlation: 0.9, Seed: 1}, Loss: "logistic", L2: 0.01, Intercept: true},
	} {
		in, err := problems.Open(request)
		if err != nil {
			t.Fatal(err)
		}
		var text bytes.Buffer
		algorithm, _ := registry.Solver(in.DefaultSolver())
		solver, _ := algorithm.New(nil)
		s, settings := load(t, algorithm.Name), solvers.Settings{Tol: 1e-6, MaxIter: 20, ValuesOnly: true}
		want, _ := solver.Solve(t.Context(), in.Problem, in.Start, settings)
		got, err := trace.Traced{Solver: solver, Spec: s, To: &text}.Solve(t.Context(), in.Problem, in.Start, settings)
		if err != nil || !slices.Equal(got.X, want.X) || got.Evaluations != want.Evaluations || bytes.Count(text.Bytes(), []byte(`"stage"`)) < 2 {
			t.Fatalf("%s: traced, f = %v after %d evaluations; untraced, %v after %d: %v", s.Name, got.F, got.Evaluations, want.F, want.Evaluations, err)
		}
		later := false
		for name, c := range map[string]struct {
			change func(*trace.Record)
			want   Verdict
		}{
			"as it is": {func(*trace.Record) {}, Pass},
			"a later stage starts elsewhere": {func(rec *trace.Record) {
				if rec.Stage != nil && rec.Line > 1 {
					rec.Anew = false
					for i := range rec.Stage {
						rec.Stage[i]++
					}
				}
			}, Fail},
			"a later stage has a wrong gradient": {func(rec *trace.Record) {
				later = later || rec.Stage != nil && rec.Line > 1
				for i := 0; later && i < len(rec.G); i++ {
					rec.G[i] += 0.01
				}
			}, Fail},
		} {
			_, _, report, err := judgeTrace(t.Context(), rewritten(bytes.NewReader(text.Bytes()), c.change), s, nil)
			if err != nil || report.Verdict() != c.want {
				t.Errorf("%s, %s: %v, %v", s.Name, name, report, err)
			}
		}
	}
}

func TestATraceOfSeveralAttemptsIsTheSolveItself(t *testing.T) {
	in, err := problems.Open(problems.Request{Problem: "chebyquad"})
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	start, attempts := slices.Repeat([]float64{100}, len(in.Start)), in.Attempts()
	want, _ := attempts.Solve(t.Context(), in.Problem, start, solvers.Defaults())
	attempts.Wrap = (&trace.Attempts{To: &text}).Wrap
	got, err := attempts.Solve(t.Context(), in.Problem, start, solvers.Defaults())
	if err != nil || !slices.Equal(got.X, want.X) || got.Evaluations != want.Evaluations || !bytes.Contains(text.Bytes(), []byte(`"attempt"`)) {
		t.Fatalf("traced, f = %v after %d evaluations; untraced, %v after %d: %v", got.F, got.Evaluations, want.F, want.Evaluations, err)
	}
	// The steps of the further attempts are not those of gradient descent.
	misnamed := regexp.MustCompile(`"attempt":\{[^}]*\}+`).ReplaceAll(text.Bytes(), []byte(`"attempt":{"solver":"gd"}`))
	for verdict, text := range map[Verdict][]byte{Pass: text.Bytes(), Fail: misnamed} {
		report, err := CheckTrace(t.Context(), bytes.NewReader(text), load(t, in.DefaultSolver()), nil)
		if err != nil || report.Verdict() != verdict || !strings.Contains(report.String(), "attempt ") {
			t.Errorf("want %s, got %v, %v", verdict, report, err)
		}
	}
}
