package identify

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/solvers"
)

// alike is the difference in distance under which neither of two fits is the nearer: a factor of 2 in every miss.
const alike = 0.3

// nearer returns the fit that explains most steps, unless the one with the least squares is clearly nearer.
func (f *fitting) nearer(furthest, closest *Fit) *Fit {
	measured := func(values solvers.Values) *Fit {
		fit := f.survey(values)
		fit.distance, fit.turn = f.distances(values)
		return fit
	}
	furthest, closest = measured(furthest.Values), measured(closest.Values)
	if furthest.Directed || closest.Report == nil || furthest.Report != nil && closest.distance > furthest.distance-alike {
		return furthest
	}
	return f.simplified(closest, f.steering, measured, func(fit *Fit) bool { return fit.Report != nil && fit.distance <= closest.distance+alike/8 })
}

// distances returns the mean logarithms of the first steps' gaps and angles. Each counts as at least a rounding error, and at
// most the whole step. Step k has the weight 1/k, since any method with a memory can guess the later steps of a smooth path.
func (f *fitting) distances(values solvers.Values) (gap, angle float64) {
	const steps = 40
	survey := &audit.Survey{Persist: true}
	if _, err := f.Judge(f.ctx, f.base.Spec, values, Reading{Survey: survey, Steps: steps}); err != nil {
		return 0, 0
	}
	rounding := new(evidence.Report{Single: f.Single}).Precision().Confirming / 1000
	mean := func(shares []float64) float64 {
		sum, weights := 0.0, 0.0
		for k, share := range shares {
			if weights += 1 / float64(k+1); share < 1 {
				sum += math.Log10(max(share, rounding)) / float64(k+1)
			}
		}
		return sum / max(weights, 1)
	}
	return mean(survey.Gaps), mean(survey.Angles)
}

// borrowSettings, if no fit is Directed, starts the nearest one's kin again from its settings. A variant's own fit may
// go astray where its parent's, which is smoother, does not.
func borrowSettings(fittings []*fitting, fits []*Fit) {
	if len(fits) == 0 || slices.ContainsFunc(fits, func(fit *Fit) bool { return fit.Directed }) {
		return
	}
	nearest := slices.MinFunc(fits, func(a, b *Fit) int { return cmp.Compare(a.turn, b.turn) })
	for i, fit := range fits {
		parent, _ := fit.Spec.Parent()
		if parent == nil || parent.Hash != nearest.Spec.Hash || nearest.Settings() == nil {
			continue
		}
		start := maps.Clone(fit.from)
		for _, p := range fit.params {
			if v, shared := nearest.Values[p.Name]; shared && v != nearest.from[p.Name] {
				start[p.Name] = v
			}
		}
		if again := fittings[i].directions(start); again.Directed || again.distance < fit.distance {
			fits[i] = again
		}
	}
}

// nearestFirst takes fits in the order of the steps that they explain. If none explains all, it moves to the
// front the first that is as near as any: one that is close in every step may be nearer than one that has a few exactly.
func nearestFirst(fits []*Fit) []*Fit {
	if len(fits) == 0 || fits[0].Directed {
		return fits
	}
	least := slices.MinFunc(fits, func(a, b *Fit) int { return cmp.Compare(a.turn, b.turn) }).turn
	i := slices.IndexFunc(fits, func(fit *Fit) bool { return fit.turn <= least+alike })
	return slices.Concat(fits[i:i+1], fits[:i], fits[i+1:])
}
