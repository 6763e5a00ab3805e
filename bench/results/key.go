package results

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// Goal says where a timed solve ends: at an outside Accuracy, after a number of
// Iterations or, when both are zero, by the solver's own test at its defaults.
type Goal struct {
	Accuracy   float64
	Iterations int
	// Gradient is a share of the projected gradient's greatest element at the start, or of 1 if that is more.
	Gradient float64
}

// NeedsOptimum reports whether an answer is judged against the optimum.
func (g Goal) NeedsOptimum() bool { return g.Iterations == 0 && g.Gradient == 0 }

// String returns "1e-06", "100-iterations", "gradient-1e-06" or "own".
func (g Goal) String() string {
	switch {
	case g.Accuracy > 0:
		return strconv.FormatFloat(g.Accuracy, 'e', -1, 64)
	case g.Gradient > 0:
		return "gradient-" + strconv.FormatFloat(g.Gradient, 'e', -1, 64)
	case g.Iterations > 0:
		return fmt.Sprintf("%d-iterations", g.Iterations)
	}
	return "own"
}

// MarshalText returns g.String().
func (g Goal) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (g *Goal) UnmarshalText(text []byte) error {
	count, fixed := strings.CutSuffix(string(text), "-iterations")
	share, ofGradient := strings.CutPrefix(string(text), "gradient-")
	n, countErr := strconv.Atoi(count)
	a, err := strconv.ParseFloat(share, 64)
	switch isShare := err == nil && a > 0 && a < 1; {
	case fixed && countErr == nil && n > 0:
		*g = Goal{Iterations: n}
	case isShare && ofGradient:
		*g = Goal{Gradient: a}
	case isShare:
		*g = Goal{Accuracy: a}
	case string(text) == "own":
		*g = Goal{}
	default:
		return fmt.Errorf("a goal is an accuracy between 0 and 1, a count such as 100-iterations, gradient-1e-6, or own; not %q", text)
	}
	return nil
}

// Key identifies a row. Seed is 0 unless the solver is stochastic.
type Key struct {
	Problem string `json:"problem"`
	Goal    Goal   `json:"goal"`
	Solver  string `json:"solver"`
	Seed    uint64 `json:"seed,omitempty"`
}

// Benchmark returns the row's name in the Go benchmark format. It always ends
// in the thread count, or a solver named "m-10" would be read as "m" on ten.
func (k Key) Benchmark(threads int) string {
	seed := ""
	if k.Seed != 0 {
		seed = fmt.Sprintf("/seed=%d", k.Seed)
	}
	return fmt.Sprintf("Solve/problem=%s/goal=%s%s/solver=%s-%d", escape(k.Problem), k.Goal, seed, escape(k.Solver), threads)
}

// Benchmark returns the name under which the solver's conformance is recorded.
func (s *Solver) Benchmark() string { return "Check/solver=" + escape(s.Name) + "-1" }

// escape percent-encodes what would end a name, or a part of one.
func escape(name string) string {
	var b strings.Builder
	for _, r := range name {
		if r == '/' || r == '%' || r == ' ' || !unicode.IsPrint(r) {
			b.WriteString(url.PathEscape(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// OfProblem reports whether a name from Key.Benchmark is that of a row on the problem.
func OfProblem(benchmark, problem string) bool {
	return strings.HasPrefix(benchmark, "Solve/problem="+escape(problem)+"/")
}
