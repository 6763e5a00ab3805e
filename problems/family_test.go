package problems_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// modelFromR is a line of testdata/family.R's.
type modelFromR struct {
	Request       problems.Request
	L1, F, Errors []float64
	// Far says that R's scores grew large, as they do if there is no minimum.
	Far bool
}

// OPTBENCH_SEEDS, as "FIRST LAST", asks for other models than the usual 100.
func TestMixedModelsAgreeWithR(t *testing.T) {
	if os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("it needs R with glmnet and nnet; set OPTBENCH_SLOW=1")
	}
	first, last, _ := strings.Cut(cmp.Or(os.Getenv("OPTBENCH_SEEDS"), "1 100"), " ")
	script := exec.CommandContext(t.Context(), "Rscript", "--vanilla", "testdata/family.R", t.TempDir(), first, last)
	script.Stderr = t.Output()
	lines, err := script.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var want modelFromR
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		t.Run(filepath.Base(want.Request.Data), want.compare)
	}
}

func (want modelFromR) compare(t *testing.T) {
	in, err := problems.Open(want.Request)
	if err != nil {
		t.Fatal(err)
	}
	k := 0
	judge := func(l1 float64, r solvers.Result) error {
		switch excess := (r.F - want.F[k]) / math.Abs(want.F[k]); {
		case math.Abs(l1-want.L1[k]) > 1e-7*l1:
			t.Errorf("penalty %d is %v, not %v", k, l1, want.L1[k])
		case want.Far && r.Status != solvers.Converged && in.Model.Separation(r.X) != nil:
			t.Log("the rows can be separated")
		case r.Status != solvers.Converged || excess > 1e-6 || excess < -1e-6:
			t.Errorf("%+v: %s at f = %.12g, and R has %.12g", want.Request, r.Status, r.F, want.F[k])
		}
		k++
		return nil
	}
	if in.Path != nil {
		if _, err := in.Path.Solve(t.Context(), in.Attempts(), solvers.Defaults(), judge); err != nil || k != len(want.F) {
			t.Fatalf("%d penalties were solved; %v", k, err)
		}
		return
	}
	r, err := in.Attempts().Solve(t.Context(), in.Problem, in.Start, solvers.Defaults())
	if err := cmp.Or(err, judge(want.Request.L1, r)); err != nil {
		t.Fatal(err)
	}
	errors := in.StandardErrors(r)
	if !want.Far && len(errors) != len(want.Errors) {
		t.Fatalf("there are %d standard errors, not %d", len(errors), len(want.Errors))
	}
	for i, e := range want.Errors {
		if !(math.Abs(errors[i]/e-1) < 0.01) {
			t.Errorf("the standard error of %s is %v, not %v", in.CoordinateName(i), errors[i], e)
		}
	}
}
