package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/internal/report"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// target is a bound on a rival's cost over ours, so that more is better.
type target struct {
	title string
	// own is ours unless it is set. With no rival, each case is against its fastest.
	work, own, rival string
	// cases limits the instances. With mean set, it bounds their geometric mean.
	cases []string
	mean  bool
	// byShape takes a mean for each shape, which is a case's name up to its first hyphen.
	byShape bool
	// over names the shape by whose ratio, on the same model, each other shape's is divided.
	over string
	// least is 0 for a figure that is only shown.
	least float64
	// plot labels the target in the plot, which shows those against other libraries.
	plot string
}

var (
	inCache = []string{"1000", "10000", "100000"}
	million = []string{"1000000"}
)

var targets = []target{
	{title: "Linear model to 1e-6, iterations alone", work: "Models", mean: true, least: 3},
	{title: "Linear model to 1e-6, iterations alone", work: "Models", least: 1, plot: "Linear models, iterations alone"},
	{title: "The same, with set-up and proof", work: "Models", own: oursWhole, mean: true, least: 2.5},
	{title: "The same, with set-up and proof", work: "Models", own: oursWhole, least: 0.8, plot: "The same, with set-up and proof"},
	{title: "72 models of six shapes, whole solve", work: "Shapes", own: oursWhole, mean: true, least: 2},
	{title: "72 models of six shapes, whole solve", work: "Shapes", own: oursWhole, mean: true, byShape: true, least: 1.3},
	{title: "72 models of six shapes, whole solve", work: "Shapes", own: oursWhole, least: 0.7, plot: "72 models of six shapes"},
	{title: "36 models of three other shapes", work: "OtherShapes", own: oursWhole, mean: true, least: 2},
	{title: "36 models of three other shapes", work: "OtherShapes", own: oursWhole, mean: true, byShape: true},
	{title: "36 models of three other shapes", work: "OtherShapes", own: oursWhole, plot: "36 models of three other shapes"},
	{title: "A path of 100 penalties", work: "Paths", own: oursWhole, rival: "glmnet", mean: true, least: 2},
	{title: "A path of 100 penalties", work: "Paths", own: oursWhole, rival: "glmnet", plot: "A path of 100 penalties"},
	{title: "Multinomial, 10 classes", work: "Classes", own: oursWhole, least: 2, plot: "Multinomial, 10 classes"},
	{title: "The default solver against our best", work: "Choice", own: oursWhole, least: 1 / 1.5},
	{title: "A solve's growth with ten times the rows or columns", work: "Grown", own: oursWhole, over: "base", least: 1},
	{title: "L1 logistic, whole process", work: "Process", least: 2, plot: "L1 logistic, whole process"},
	{title: "L-BFGS iteration, own time", work: "LBFGS", rival: "lbfgspp", plot: "L-BFGS iteration"},
	{title: "L-BFGS iteration, own time", work: "LBFGS", rival: "gonum-lbfgs", cases: inCache, least: 3},
	{title: "L-BFGS iteration, own time", work: "LBFGS", rival: "liblbfgs", cases: inCache, least: 4},
	{title: "L-BFGS iteration, own time", work: "LBFGS", rival: "reading-the-history-twice", cases: million, least: 1 / 1.2},
	{title: "L-BFGS iteration, own time", work: "LBFGS", rival: "gonum-lbfgs", cases: million},
	{title: "L-BFGS iteration, own time", work: "LBFGS", rival: "liblbfgs", cases: million},
	{title: "Dense BFGS iteration, own time", work: "BFGS", rival: "gonum-bfgs", least: 7, plot: "BFGS iteration"},
	{title: "100 OWL-QN iterations", work: "OWLQN", rival: "liblbfgs", least: 3},
	{title: "SGD epoch", work: "SGD", rival: "sklearn-sgd", least: 2, plot: "SGD epoch"},
	{title: "SAGA epoch", work: "SAGA", rival: "sklearn-saga", least: 2, plot: "SAGA epoch"},
	{title: "Coordinate descent pass", work: "CD", rival: "sklearn-cd", least: 1.5},
	{title: "SDCA epoch", work: "SDCA", rival: "liblinear-dual", least: 1.5},
	{title: "EM iteration", work: "EM", plot: "EM iteration"},
	{title: "EM iteration", work: "EM", rival: "sklearn-gmm", cases: []string{"100000x8"}, least: 8},
	{title: "AᵀA of 2,000 rows", work: "Gram", rival: "openblas", least: 0.9},
	{title: "Cholesky's factorisation", work: "Cholesky", rival: "openblas", least: 0.9},
	{title: "Newton iteration, own time", work: "Newton", rival: "scipy", least: 1},
	{title: "trust-exact iteration, own time", work: "TrustExact", rival: "scipy", least: 1},
	{title: "AVX-512", work: "AVX512", rival: "avx2", least: 1.8},
	{title: "Instructions in an iteration with NEON", work: "NEON", rival: "portable", least: 2},
	{title: "Reading LIBSVM text", work: "Read", rival: "sklearn-read", least: 5, plot: "Reading LIBSVM"},
	{title: "Reading 100 MB of CSV", work: "ReadTable", rival: "pandas", least: 2},
	{title: "A formula's value and gradient", work: "Formula", rival: "c", mean: true, least: 2},
	{title: "A formula's value and gradient", work: "Formula", rival: "c", least: 1},
	{title: "A tall fit, with its test", work: "Fit", least: 5},
	{title: "Two threads", work: "Threads", rival: "one-thread", least: 1.6},
	{title: "Two threads, whole solve", work: "SolveThreads", own: oursWhole, rival: "one-thread", least: 1.6},
	{title: "Two threads, small problem", work: "SmallThreads", rival: "one-thread", least: 1},
	{title: "Portable L-BFGS iteration", work: "PortableLBFGS", rival: "gonum-lbfgs", least: 1},
	{title: "Portable BFGS iteration", work: "PortableBFGS", rival: "gonum-bfgs", least: 1},
	{title: "Peak memory at scale", work: "Peak", rival: "allowance", least: 1},
	{title: "OWL-QN iteration at scale", work: "Large", rival: "plain-loop"},
	{title: "Growth with ten times the data", work: "Growth", rival: "work", cases: []string{"memory"}, least: 1},
	{title: "Growth with ten times the data", work: "Growth", rival: "work", cases: []string{"time"}},
	{title: "Growth with ten times the data", work: "Growth", rival: "plain-loop", least: 1},
}

// The units that stand in the place of our time, in a case that gave no ratio.
const (
	failed     = "failed"
	unrivalled = "unrivalled"
)

// outcome is a target on one instance, with a ratio for each round.
type outcome struct {
	instance, unit, against string
	own, rival              []float64
	ratios                  []float64
}

func (t target) outcomes(series []*results.Series) (all []outcome) {
	for _, own := range series {
		rest, ofWork := strings.CutPrefix(own.Name, t.work+"/case=")
		instance, isOurs := strings.CutSuffix(rest, "/by="+cmp.Or(t.own, ours))
		if !ofWork || !isOurs || t.cases != nil && !slices.Contains(t.cases, instance) {
			continue
		}
		rival, name := t.rivalOn(instance, series)
		for unit, values := range own.Samples { // There is one.
			if unit == failed || unit == unrivalled {
				all = append(all, outcome{instance: instance, unit: unit})
			} else if rival != nil {
				all = append(all, outcome{instance, unit, name, values, rival.Samples[unit], quotients(rival.Samples[unit], values)})
			}
		}
	}
	switch {
	case t.over != "":
		return t.growths(all)
	case !t.mean || len(all) == 0:
		return all
	case !t.byShape:
		return []outcome{t.meanOf("geometric mean", all)}
	}
	var means []outcome
	for len(all) > 0 {
		shape, _, _ := strings.Cut(all[0].instance, "-")
		alike := func(o outcome) bool { return strings.HasPrefix(o.instance+"-", shape+"-") }
		means = append(means, t.meanOf(shape+", geometric mean", slices.DeleteFunc(slices.Clone(all), func(o outcome) bool { return !alike(o) })))
		all = slices.DeleteFunc(all, alike)
	}
	return means
}

func quotients(above, below []float64) (ratios []float64) {
	for round := range min(len(above), len(below)) {
		ratios = append(ratios, above[round]/below[round])
	}
	return ratios
}

// meanOf leaves out the cases that have no ratio, and says so. It fails if one of them did.
func (t target) meanOf(name string, all []outcome) outcome {
	mean := outcome{instance: name, against: cmp.Or(t.rival, "the fastest")}
	if slices.ContainsFunc(all, func(o outcome) bool { return o.unit == failed }) {
		mean.unit = failed
	}
	timed := slices.DeleteFunc(slices.Clone(all), func(o outcome) bool { return o.ratios == nil })
	if len(timed) < len(all) {
		mean.instance += fmt.Sprintf(" of %d out of %d", len(timed), len(all))
	}
	if len(timed) == 0 {
		mean.unit = cmp.Or(mean.unit, unrivalled)
		return mean
	}
	for round := range timed[0].ratios {
		sum := 0.0
		for _, o := range timed {
			sum += fmath.Log(o.ratios[round])
		}
		mean.ratios = append(mean.ratios, fmath.Exp(sum/float64(len(timed))))
	}
	return mean
}

// growths gives the factors by which each side's time grows from the shape t.over.
func (t target) growths(all []outcome) (grown []outcome) {
	for _, o := range all {
		shape, model, _ := strings.Cut(o.instance, "-")
		i := slices.IndexFunc(all, func(base outcome) bool { return base.instance == t.over+"-"+model })
		switch {
		case o.ratios == nil:
			grown = append(grown, o)
		case shape != t.over && i >= 0 && all[i].ratios != nil:
			own, rival := quotients(o.own, all[i].own), quotients(o.rival, all[i].rival)
			grown = append(grown, outcome{o.instance, "factor", o.against, own, rival, quotients(rival, own)})
		}
	}
	return grown
}

// rivalOn returns the samples of the target's rival on an instance, with its name.
func (t target) rivalOn(instance string, series []*results.Series) (rival *results.Series, name string) {
	median := func(s *results.Series) float64 { return results.Summarise(s.Samples[results.Time]).Center }
	for _, s := range series {
		by, ok := strings.CutPrefix(s.Name, seriesName(t.work, instance, ""))
		if ok && (by == t.rival || t.rival == "" && !strings.HasPrefix(by, ours) && (rival == nil || median(s) < median(rival))) {
			rival, name = s, by
		}
	}
	return rival, name
}

// The verdicts. Level means that the median misses, and its interval holds the target.
const (
	met    = "met"
	level  = "level"
	missed = "missed"
)

func (t target) verdict(o outcome) string {
	switch {
	case o.unit == failed:
		return missed
	case t.least == 0 || o.ratios == nil:
		return ""
	}
	switch s := results.Summarise(o.ratios); {
	case s.Center >= t.least:
		return met
	case s.Hi >= t.least && !math.IsInf(s.Hi, 0):
		return level
	}
	return missed
}

// targetTable also counts the verdicts.
func targetTable(series []*results.Series) (report.Table, map[string]int) {
	table := report.Table{Caption: "The rival's cost over optbench's: above 1, optbench is ahead", Columns: slices.Concat(
		report.Names("Work", "Case", "Rival"), report.Numbers("optbench", "Rival's", "Ratio", "Target"), report.Names("Verdict"))}
	verdicts := map[string]int{}
	for _, t := range targets {
		bound := report.Cell{}
		if t.least > 0 {
			bound = report.Cell{Text: fmt.Sprintf("%.3g×", t.least), Value: t.least}
		}
		outcomes := t.outcomes(series)
		if len(outcomes) == 0 {
			verdicts["not measured"]++
			table.Rows = append(table.Rows, []report.Cell{{Text: t.title}, {}, {Text: t.rival}, {}, {}, {}, bound, {Text: "not measured"}})
		}
		for _, o := range outcomes {
			ratio, verdict := report.Cell{Text: o.unit}, t.verdict(o)
			if o.ratios != nil {
				ratio = report.Number(results.Summarise(o.ratios).Center, report.Ratio)
			}
			if len(o.ratios) > 1 {
				ratio.Spread = report.Interval(o.ratios)
			}
			verdicts[verdict]++
			table.Rows = append(table.Rows, []report.Cell{
				{Text: t.title}, {Text: o.instance}, {Text: o.against}, o.median(o.own), o.median(o.rival), ratio, bound,
				{Text: cmp.Or(verdict, "no target"), Best: verdict == missed},
			})
		}
	}
	return table, verdicts
}

func (o outcome) median(values []float64) report.Cell {
	if len(values) == 0 {
		return report.Cell{}
	}
	format := report.Ratio
	switch o.unit {
	case results.Time:
		format = report.Seconds
	case instructions:
		format = func(v float64) string { return fmt.Sprintf("%.1fk", v/1e3) }
	case "B":
		format = func(v float64) string { return fmt.Sprintf("%.0f MB", v/1e6) }
	}
	return report.Number(results.Summarise(values).Center, format)
}
