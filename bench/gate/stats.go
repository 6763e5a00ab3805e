package gate

import (
	"cmp"
	"slices"

	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/optbench/optbench/bench/results"
)

// alpha bounds the chance that noise alone makes any row significant.
const alpha = 0.05

// holm decides the tests by Holm's step-down method (Scand. J. Statist. 6, 1979).
// A time that could not have been significant with so few samples is undecided.
func holm(tests []*Metric) {
	slices.SortStableFunc(tests, func(a, b *Metric) int { return cmp.Compare(*a.P, *b.P) })
	adjusted, family := 0.0, float64(len(tests))
	for i, m := range tests {
		adjusted = min(1, max(adjusted, (family-float64(i))**m.P))
		m.Adjusted = new(adjusted)
		if adjusted <= alpha {
			m.decide()
		} else if m.Stage == Time && family*m.leastP > alpha {
			need := 2
			for family*leastP(need, need) > alpha {
				need++
			}
			m.undecided("too few samples: %d and %d, where %d a side are needed", m.Old.Samples, m.New.Samples, need)
		}
	}
}

// uTest returns benchstat's p-value, from the two-sided Mann-Whitney test.
func uTest(before, after []float64) float64 {
	return benchmath.AssumeNothing.Compare(results.Sorted(before), results.Sorted(after)).P
}

// leastP is uTest's value for samples of those sizes that do not overlap.
func leastP(n, m int) float64 {
	return min(1, 2/combin.GeneralizedBinomial(float64(n+m), float64(n)))
}
