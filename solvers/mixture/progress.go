package mixture

import (
	"math"
	"slices"
)

// testName names the measure that Settings.Tol bounds.
const testName = "estimated distance to the fixed point"

// progress is the convergence test. EM converges linearly, often at a rate near
// 1, so a small step is no small error. If steps shrink by a factor ρ, the way
// that remains is step/(1 − ρ). Steps are measured in what the parameters do to
// the rows, which has no units and, unlike the gain in likelihood, is of first
// order in the error: it grows visibly when a run is leaving a saddle.
type progress struct {
	// steps holds the latest lengths, oldest first.
	steps [4]float64
	taken int
	// wobbles counts the turns in the steps' trend since f last fell below least.
	wobbles int
	least   float64
	// judged says that a spec's own update has taken the steps, and that found and stuck are the verdict on them.
	judged, stuck bool
	found         float64
}

const (
	// negligible is a step that is nothing but rounding.
	negligible = 1e-14
	maxWobbles = 10
)

func (p *progress) reset(f float64) { *p = progress{least: f} }

// record notes a step that reached f, and has changed the weights from old to now.
func (p *progress) record(f, step float64, old, now []float64) {
	// A component of tiny weight shows in no row while it grows.
	for k, weight := range now {
		if weight > old[k] {
			step = max(step, 1-old[k]/weight)
		}
	}
	s := &p.steps
	*s = [...]float64{s[1], s[2], s[3], step}
	p.taken++
	if f < p.least {
		p.least, p.wobbles = f, 0
	} else if (s[3] < s[2]) != (s[2] < s[1]) || s[3] == s[2] {
		p.wobbles++
	}
}

// stalled reports whether only rounding still moves the parameters.
func (p *progress) stalled() bool {
	return p.stuck || p.taken > 0 && p.steps[3] == 0 || p.wobbles >= maxWobbles
}

func (p *progress) measure() float64 {
	s := &p.steps
	switch {
	case p.judged:
		return p.found
	case p.taken > 0 && s[3] <= negligible:
		return s[3]
	case p.stalled():
		return slices.Max(s[:])
	}
	if rate := max(s[1]/s[0], s[2]/s[1], s[3]/s[2]); p.taken >= len(s) && rate < 1 {
		return s[3] / (1 - rate)
	}
	return math.Inf(1)
}
