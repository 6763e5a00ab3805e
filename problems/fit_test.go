package problems_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Repeating the rows leaves the fit as it is, and shrinks its standard errors by a known factor.
// Lanczos's three exponentials are among NIST's worst conditioned.
func TestATallFitKeepsItsDigitsAndStoresNoJacobian(t *testing.T) {
	const rows, unknowns, repeats = 24, 6, 1001
	random, table := fmath.NewRand(1), ""
	for j := range rows {
		x := 0.05 * float64(j)
		table += fmt.Sprintln(x, ",", 0.0951*math.Exp(-x)+0.8607*math.Exp(-3*x)+1.5576*math.Exp(-5*x)+1e-6*random.Normal())
	}
	fit := func(repeats int) (x, errors []float64, bytes uint64) {
		path := filepath.Join(t.TempDir(), "rows.csv")
		if err := os.WriteFile(path, []byte("x,y\n"+strings.Repeat(table, repeats)), 0o600); err != nil {
			t.Fatal(err)
		}
		in, err := problems.Open(problems.Request{Problem: "nist/lanczos2", Data: path})
		if err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := in.Attempts().Solve(t.Context(), in.Problem, []float64{0.1, 1.1, 0.9, 3.1, 1.5, 5.1}, solvers.Defaults())
		if err != nil || r.Status != solvers.Converged {
			t.Fatalf("%d repeats: %s, %v", repeats, r.Status, err)
		}
		errors = in.StandardErrors(r)
		runtime.ReadMemStats(&after)
		return r.X, errors, after.TotalAlloc - before.TotalAlloc
	}
	x, errors, _ := fit(1)
	for i := range errors {
		errors[i] *= math.Sqrt((rows - unknowns) / float64(rows*repeats-unknowns))
	}
	tallX, tallErrors, bytes := fit(repeats)
	if diff := cmp.Diff(append(x, errors...), append(tallX, tallErrors...), cmpopts.EquateApprox(1e-5, 0)); diff != "" {
		t.Errorf("x and its errors (-short +tall):\n%s", diff)
	}
	if jacobian := uint64(8 * rows * repeats * unknowns); bytes > jacobian {
		t.Errorf("it allocated %d bytes, and a Jacobian has %d", bytes, jacobian)
	}
}
