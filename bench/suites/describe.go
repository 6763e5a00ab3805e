package suites

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/internal/wording"
)

// SkipMissingData drops the entries whose data file does not exist, if the suite
// allows that, and lists them in s.Skipped. It refuses to drop them all.
func (s *Suite) SkipMissingData() error {
	var missing error
	s.Entries = slices.DeleteFunc(s.Entries, func(e Entry) bool {
		if !s.OptionalData || e.Request.Data == "" {
			return false
		}
		_, err := os.Stat(e.Request.Data)
		if !errors.Is(err, fs.ErrNotExist) {
			return false
		}
		s.Skipped = append(s.Skipped, e.Name)
		if missing == nil {
			missing = e.Fault(fmt.Errorf("%w; no other problem has its data either", err))
		}
		return true
	})
	if len(s.Entries) == 0 {
		return missing
	}
	return nil
}

// Limits returns the bounds on each solve of a resolved entry.
func (e *Entry) Limits() results.Limits {
	limits := results.Limits{Seconds: e.Timeout, Iterations: e.MaxIterations, IterationsOf: map[string]int{}}
	for _, c := range e.Solvers {
		if c.MaxIterations != e.MaxIterations {
			limits.IterationsOf[c.Name] = c.MaxIterations
		}
	}
	return limits
}

// Definition says in words what the entry asks to be minimised. It names files without their folders.
func (e *Entry) Definition() string {
	r := e.Request
	data := filepath.Base(r.Data)
	if s := r.Synthetic; s != nil {
		data = fmt.Sprintf("%d × %d synthetic data of seed %d", s.Rows, s.Cols, s.Seed)
	}
	var parts []string
	add := func(holds bool, format string, values ...any) {
		if holds {
			parts = append(parts, fmt.Sprintf(format, values...))
		}
	}
	add(r.Problem != "", "the formula %s", filepath.Base(r.Problem))
	add(r.Problem != "" && r.Data != "", "on %s", data)
	add(r.Loss != "", "%s loss on %s", filepath.Base(r.Loss), data)
	add(r.Components > 0, "a mixture of %d components on %s", r.Components, data)
	if s := r.Synthetic; s != nil {
		add(s.PerRow > 0, "%d non-zeros a row", s.PerRow)
		add(s.Ones, "all ones")
		add(s.ClassCount > 0, "%d classes", s.ClassCount)
	}
	add(r.Components > 0 && e.Reference != "", "the family of %s", filepath.Base(e.Reference))
	add(r.Size > 0, "size %d", r.Size)
	add(r.Penalty != "", "the penalty %s", filepath.Base(r.Penalty))
	add(r.Groups != nil, "on %s", wording.Count(len(slices.Compact(slices.Sorted(slices.Values(r.Groups)))), "group", "groups"))
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		add(true, "%s = %s", name, r.Params[name])
	}
	add(r.Lower != nil || r.Upper != nil, "within the suite's bounds")
	add(r.Response != "", "response %s", r.Response)
	add(len(r.Columns) > 0, "columns %s", strings.Join(r.Columns, " "))
	add(len(r.Drop) > 0, "without %s", strings.Join(r.Drop, " "))
	add(len(r.Categories) > 0, "categories %s", strings.Join(r.Categories, " "))
	add(r.Weights != "", "weights %s", r.Weights)
	add(r.Offset != "", "offset %s", r.Offset)
	add(r.Path > 0, "a path of %d penalties", r.Path)
	add(r.L1 > 0, "l1 = %v", r.L1)
	add(r.L2 > 0, "l2 = %v", r.L2)
	add(r.Loss != "" && r.L1+r.L2 == 0 && r.Path == 0 && r.Penalty == "", "no penalty")
	add(r.Intercept, "with an intercept")
	add(e.Start != nil, "from the suite's own start")
	return strings.Join(parts, ", ")
}
