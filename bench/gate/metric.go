package gate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"

	"github.com/optbench/optbench/bench/results"
)

// Stage is a step in the order of judgement.
type Stage string

// The stages, in order. Time also covers any other noisy metric.
const (
	Solved      Stage = "solved"
	Counts      Stage = "counts"
	Allocations Stage = "allocations"
	Time        Stage = "time"
)

func (s Stage) rank() int { return slices.Index([]Stage{Solved, Counts, Allocations, Time}, s) }

// Metric is the comparison of one unit of one benchmark.
type Metric struct {
	Unit    string  `json:"unit"`
	Stage   Stage   `json:"stage"`
	Verdict Verdict `json:"verdict"`
	Old     Side    `json:"old"`
	New     Side    `json:"new"`
	// Change is new/old − 1, and nil when only old is 0.
	Change *float64 `json:"change,omitempty"`
	// P is the p-value, and Adjusted that after Holm's correction. Both are nil
	// where no test was made.
	P        *float64 `json:"p,omitempty"`
	Adjusted *float64 `json:"p_adjusted,omitempty"`

	exact  bool
	ratio  float64 // new/old
	better int     // +1 if higher is better, −1 if lower
	effect float64 // the least change that counts
	leastP float64 // the least p-value that so many samples could give
	doubt  string  // why the verdict is Undecided
}

// Side summarises one file's samples. Low and High bound the median with 95%
// confidence, given six samples or more.
type Side struct {
	Median  float64  `json:"median"`
	Low     *float64 `json:"low,omitempty"`
	High    *float64 `json:"high,omitempty"`
	Samples int      `json:"samples"`

	summary benchmath.Summary
}

func side(values []float64) Side {
	s := results.Summarise(values)
	return Side{s.Center, finite(s.Lo), finite(s.Hi), len(values), s}
}

func finite(v float64) *float64 {
	if math.IsInf(v, 0) || math.IsNaN(v) {
		return nil
	}
	return &v
}

// ratio is after/before, extended so that a greater value always gives more than 1.
func ratio(before, after float64) float64 {
	if before == after {
		return 1
	}
	return 1 + (after-before)/math.Abs(before)
}

func (m *Metric) setRatio(r float64) { m.ratio, m.Change = r, finite(r-1) }

// decide sets the verdict for a change that is known to be real.
func (m *Metric) decide() {
	// The slack keeps a change of exactly the threshold from passing it by rounding.
	if change := m.ratio - 1; math.Abs(change) > m.effect*(1+1e-9) {
		m.Verdict = Regressed
		if change*float64(m.better) > 0 {
			m.Verdict = Improved
		}
	}
}

func (m *Metric) undecided(format string, args ...any) {
	m.Verdict, m.doubt = Undecided, fmt.Sprintf(format, args...)
}

func (m *Metric) format(v float64) string {
	if m.exact {
		return strconv.FormatFloat(v, 'g', 12, 64)
	}
	return benchunit.Scale(v, benchunit.ClassOf(m.Unit))
}

func (m *Metric) percent() string {
	if m.Change == nil {
		return "from none"
	}
	return fmt.Sprintf("%+.2f%%", 100**m.Change)
}
