package problems_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// Each table in R's packages is fitted as R's glm fits it, or refused with a cure.
func TestTablesAgreeWithR(t *testing.T) {
	if _, err := exec.LookPath("Rscript"); err != nil || os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("needs Rscript and OPTBENCH_SLOW")
	}
	dir := t.TempDir()
	if out, err := exec.Command("Rscript", "testdata/glm.R", dir, "datasets", "MASS", "boot", "survival", "nlme", "lattice").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	fits, _ := filepath.Glob(filepath.Join(dir, "*.fit"))
	compared := 0
	for _, path := range fits {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".fit"), func(t *testing.T) {
			compareWithGLM(t, path)
			compared++
		})
	}
	if t.Logf("%d of %d tables compared", compared, len(fits)); 4*compared <= 3*len(fits) {
		t.Error("too many were refused, had no minimum, or were fitted with other columns")
	}
}

var (
	cure = regexp.MustCompile(`--(drop|categories) \d|--response`)
	// otherModel matches a note that says why the predictors are not R's.
	otherModel = regexp.MustCompile(`(names|numbers) the rows|taken as one`)
)

func compareWithGLM(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	loss, response, rows, determined := lines[0], lines[1], lines[2], lines[4] == "TRUE"
	in, err := problems.Open(problems.Request{Data: strings.TrimSuffix(path, ".fit") + ".csv", Loss: loss, Response: response, Intercept: true})
	if err != nil && cure.MatchString(err.Error()) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	if i := slices.IndexFunc(in.Notes, otherModel.MatchString); i >= 0 {
		t.Skip(in.Notes[i])
	}
	coefficients := lines[5:]
	if strconv.Itoa(in.Model.A.Rows) != rows || len(in.Start) != len(coefficients) {
		t.Fatalf("%d rows and %d unknowns, but R has %s and %d; %q", in.Model.A.Rows, len(in.Start), rows, len(coefficients), in.Notes)
	}
	settings := solvers.Defaults()
	result, err := in.Attempts().Solve(t.Context(), in.Problem, in.Start, settings)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := strconv.ParseFloat(lines[3], 64)
	got, scale := deviance(loss, result.F, in.Model.B), math.Abs(result.F)+1
	if !determined && !result.Status.Success() && in.Model.Separation(result.X) != nil {
		t.Skip("f has no minimum")
	}
	if !result.Status.Success() || !(math.Abs(got-want) <= 4*settings.Tol*scale) {
		t.Errorf("%s with a deviance of %v, but R has %v", result.Status, got, want)
	}
	// R's intercept is first, and its second class is the later in the alphabet.
	x, sign := make([]float64, len(coefficients)), 1.0
	if loss == "logistic" && strings.ToLower(in.Classes[0]) > strings.ToLower(in.Classes[1]) && !isNumber(in.Classes[0]) {
		sign = -1
	}
	for i, line := range append(coefficients[1:], coefficients[0]) {
		name, value, _ := strings.Cut(line, "\t")
		if name != in.CoordinateName(i) {
			t.Fatalf("unknown %d is %q, but R's is %q", i, in.CoordinateName(i), name)
		}
		x[i], _ = strconv.ParseFloat(value, 64) // R's NA, for a column that it leaves out, is 0
		x[i] *= sign
	}
	// R's coefficients give its deviance on our matrix only if that is its own.
	if at := deviance(loss, in.Model.Evaluate(x, nil), in.Model.B); determined && !(math.Abs(at-want) <= 1e-8*scale) {
		t.Errorf("R's coefficients give a deviance of %v, and not %v", at, want)
	}
	if !determined {
		return
	}
	settings.Tol = 1e-11
	if result, err = in.Attempts().Solve(t.Context(), in.Problem, result.X, settings); err != nil {
		t.Fatal(err)
	}
	size := max(slices.Max(x), -slices.Min(x))
	for i, v := range result.X {
		if !(math.Abs(v-x[i]) <= 1e-3*math.Abs(x[i])+1e-5*size) {
			t.Errorf("%s is %v, but R has %v", in.CoordinateName(i), v, x[i])
		}
	}
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// deviance is twice what f exceeds that of a perfect fit by.
func deviance(loss string, f float64, responses []float64) float64 {
	for _, b := range responses {
		if loss == "poisson" && b > 0 {
			f -= b - b*math.Log(b)
		}
	}
	return 2 * f
}
