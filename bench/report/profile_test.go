package report

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/plot/plotter"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

var fail, untaken = math.Inf(1), math.NaN()

// worked has a tie (the first problem), failures (third and fourth) and zero
// costs (fifth), which count as 1. The least costs are 2, 1, 5, none and 1.
var worked = costs{
	{2, 1, fail, fail, 0},
	{2, 4, 5, fail, 0},
	{6, untaken, 10, fail, 3},
}.floored(1)

func TestProfilesMatchTheWorkedExample(t *testing.T) {
	for name, test := range map[string]struct{ got, want []plotter.XYs }{
		// The ratios are 1 1 - - 1, then 1 4 1 - 1, and 3 2 - 3 of four problems.
		"performance": {worked.performanceProfile(), []plotter.XYs{
			{{X: 1, Y: 0.6}}, {{X: 1, Y: 0.6}, {X: 4, Y: 0.8}}, {{X: 2, Y: 0.25}, {X: 3, Y: 0.75}},
		}},
		// Without the second solver, the third wins the third problem.
		"pairwise": {worked.pair(0, 2).performanceProfile(), []plotter.XYs{
			{{X: 1, Y: 0.5}}, {{X: 1, Y: 0.25}, {X: 3, Y: 0.75}},
		}},
		"data": {worked.dataProfile(), []plotter.XYs{
			{{X: 1, Y: 0.4}, {X: 2, Y: 0.6}},
			{{X: 1, Y: 0.2}, {X: 2, Y: 0.4}, {X: 4, Y: 0.6}, {X: 5, Y: 0.8}},
			{{X: 3, Y: 0.25}, {X: 6, Y: 0.5}, {X: 10, Y: 0.75}},
		}},
	} {
		if diff := cmp.Diff(test.want, test.got); diff != "" {
			t.Errorf("%s profile (-want +got):\n%s", name, diff)
		}
	}
}

func TestFailuresCountInTheMean(t *testing.T) {
	// The first solver's failure is charged 10 × 10, against the second's 5.
	got := []float64{worked.meanRatio(0, 1), worked.charged().meanRatio(0, 1)}
	want := []float64{math.Cbrt(1.0 / 4), math.Pow(1.0/4*20, 0.25)}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-14, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestSeedsGiveQuartilesAndFailuresRankLast(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"4.00 s [-50%, +25%]":   {5, 1, 4, 9, 2},
		"4.00 s (2 of 3 seeds)": {fail, 4, 1},
		"failed (1 of 2 seeds)": {1, fail},
	} {
		var cell results.Cell
		for _, s := range seconds {
			row := &results.Row{Status: results.Failed}
			if fmath.Finite(s) {
				row = &results.Row{Status: results.OK, Samples: results.Samples{results.Time: {s}}}
			}
			cell = append(cell, row)
		}
		f := measure(cell, results.Time)
		if got := f.cell(1, Seconds).Text + " " + f.spread(); got != want {
			t.Errorf("%v: got %q, want %q", seconds, got, want)
		}
	}
}

func TestSeconds(t *testing.T) {
	for v, want := range map[float64]string{0: "0 s", 1234.5: "1234 s", 0.9996: "1.00 s", 0.01234: "12.3 ms", 9.996e-5: "100 µs", 5e-8: "50.0 ns"} {
		if got := Seconds(v); got != want {
			t.Errorf("Seconds(%v) = %q, want %q", v, got, want)
		}
	}
}
