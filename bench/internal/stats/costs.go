package stats

import (
	"math"
	"slices"
)

// LeastSamples is the fewest a side that CompareCosts takes. With three, even
// samples that do not overlap arise by chance once in ten.
const LeastSamples = 4

// CompareCosts is Yuen's test for the logarithms of measured costs, which an
// interruption can raise by any amount, and a coarse clock can tie.
func CompareCosts(before, after []float64) Shift {
	tick := resolution(before, after)
	before, after = withoutOutliers(before, tick), withoutOutliers(after, tick)
	shift := Yuen(before, after)
	levels := [2]int{len(ties(before)), len(ties(after))}
	if levels == [2]int{1, 1} || levels == [2]int{len(before), len(after)} {
		return shift
	}
	// Trimming tied values can leave no variance, and so prove a change that is
	// one tick of the clock. So untied values must bear a change out.
	tick = resolution(before, after)
	untied := Yuen(untie(before, tick), untie(after, tick))
	return Shift{min(shift.Low, max(untied.Low, 0)), max(shift.High, min(untied.High, 0)), max(shift.P, untied.P)}
}

// resolution returns the least gap between distinct values, or +Inf.
func resolution(a, b []float64) float64 {
	levels, least := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))), math.Inf(1)
	for i := 1; i < len(levels); i++ {
		least = min(least, levels[i]-levels[i-1])
	}
	return least
}

// withoutOutliers sorts values, and drops up to a third that Hampel's rule finds
// far above the median. Trimming alone withstands only one outlier in nine values.
func withoutOutliers(values []float64, tick float64) []float64 {
	const (
		sigmas      = 4
		sigmaPerMAD = 1.4826
		leastExcess = 0.12
	)
	x := slices.Sorted(slices.Values(values))
	centre, deviations := median(x), make([]float64, len(x))
	for i, v := range x {
		deviations[i] = math.Abs(v - centre)
	}
	slices.Sort(deviations)
	limit := centre + max(sigmas*sigmaPerMAD*median(deviations), leastExcess, 1.5*tick)
	for least := max(len(x)-len(x)/3, LeastSamples); len(x) > least && x[len(x)-1] > limit; {
		x = x[:len(x)-1]
	}
	return x
}

func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }

// untie spreads each run of equal values evenly over one tick, as for grouped data.
func untie(sorted []float64, tick float64) []float64 {
	var spread []float64
	for _, run := range ties(sorted) {
		for i, v := range run {
			spread = append(spread, v+tick*((float64(i)+0.5)/float64(len(run))-0.5))
		}
	}
	return spread
}

// ties splits sorted values into runs of equal ones.
func ties(sorted []float64) (runs [][]float64) {
	for start, end := 0, 1; start < len(sorted); end++ {
		if end == len(sorted) || sorted[end] != sorted[start] {
			runs, start = append(runs, sorted[start:end]), end
		}
	}
	return runs
}
