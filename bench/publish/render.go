package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/internal/report"
	"github.com/optbench/optbench/internal/report/chart"
)

// baselines names the peer that each suite is held against.
var baselines = map[string]string{
	"real": "liblbfgs", "mgh": "liblbfgs", "linear": "liblbfgs", "mixtures": "sklearn-gmm", "scale": "gonum-lbfgs",
	"cutest": "lbfgsb", "cutest-bounds": "lbfgsb",
}

// rivalsCaveat says where a rival could be stronger than the one that was measured.
const rivalsCaveat = "Every ratio to liblbfgs is against Debian's build, which has no vector instructions. " +
	"Debian 12's LIBLINEAR is 2.30, and 2.50 is up to 1.4 times as fast. " +
	"skglm, celer and adelie were not measured, and the first two can be the fastest on L1 models."

func (p *publisher) render(check bool) error {
	files, err := p.reports()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(p.dir, name)
		if old, _ := os.ReadFile(path); bytes.Equal(old, files[name]) {
			continue
		} else if check {
			err = errors.Join(err, fmt.Errorf(`%s is not what the raw results give; run "go run ./bench/publish render"`, path))
		} else {
			err = errors.Join(err, save(path, files[name]))
		}
	}
	return err
}

// reports returns every file that is made from the raw results, by name.
func (p *publisher) reports() (map[string][]byte, error) {
	speed := new(results.File)
	for _, part := range speedNames() {
		f, err := p.loadRaw(part)
		if err != nil {
			return nil, err
		} else if f != nil {
			speed.Series, speed.Runs = append(speed.Series, f.Series...), append(speed.Runs, f.Runs...)
			speed.Solvers, speed.Problems = append(speed.Solvers, f.Solvers...), append(speed.Problems, f.Problems...)
		}
	}
	table, verdicts := targetTable(speed.Series)
	index := &report.Document{
		Title: "Results", Lead: "optbench's solvers against their peers. Every file here is made from those in raw/.",
		Links:    []report.Link{{Text: "Method and commands", URL: "../docs/speed.md"}, {Text: "Peers", URL: "../docs/peers.md"}},
		PlotPath: func(c *chart.Chart) string { return c.Name + ".svg" },
	}
	overview := report.Section{Title: "Speed against targets", Tables: []report.Table{table}, Text: fmt.Sprintf(
		"Targets met: %d. Missed: %d. Level, where the median misses and its interval holds the target: %d. "+
			"A ratio is the median of interleaved rounds, with its 95%% interval, on one thread unless stated. A bare number in a case is the size, n. "+
			rivalsCaveat,
		verdicts[met], verdicts[missed], verdicts[level])}
	if len(speed.Runs) == 0 {
		overview.Text = "Nothing has been measured yet."
	}
	files := map[string][]byte{}
	if plot := speedPlot(speed.Series); len(plot.Rows) > 0 {
		var err error
		if files[index.PlotPath(plot)], err = plot.Render("svg"); err != nil {
			return nil, err
		}
		overview.Charts = []*chart.Chart{plot}
	}
	index.Sections = append(index.Sections, overview)

	for _, name := range publishedSuites {
		f, err := p.loadRaw(name)
		if err != nil {
			return nil, err
		} else if f == nil {
			continue
		}
		options := report.Options{Command: []string{"go", "run", "./bench/publish", "render"}}
		if s := f.Solver(baselines[name]); s != nil && s.Absent == "" {
			options.Baseline = s.Name
		}
		r, err := report.New(f, options)
		if err != nil {
			return nil, err
		}
		files[name+".md"] = r.Markdown()
		if files[name+".html"], err = r.HTML(); err != nil {
			return nil, err
		}
		index.Sections = append(index.Sections, report.Section{
			Title: "The suite " + name, Text: r.Finding + " " + r.Lead + peersOf(f), Tables: r.Headlines(),
			Links: []report.Link{{Text: "All tables", URL: name + ".md"}, {Text: "Tables and plots, as a web page", URL: name + ".html"}},
		})
	}
	if len(speed.Runs) > 0 {
		index.Sections = append(index.Sections, speedProvenance(speed))
	}
	files["README.md"] = index.Markdown()
	return files, nil
}

// peersOf returns a sentence that names the version and the kernels of each peer that ran.
func peersOf(f *results.File) string {
	var all []string
	for _, s := range f.Solvers {
		name := strings.TrimSuffix(s.Version+", with "+s.BLAS, ", with ")
		if s.Version != "" && s.Absent == "" && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	if all == nil {
		return ""
	}
	return " The rivals were " + strings.Join(all, "; ") + "."
}

func speedPlot(series []*results.Series) *chart.Chart {
	c := &chart.Chart{Name: "speed", Title: "optbench against the fastest rival in each case, on one thread", XLabel: "times as fast as the rival", Kind: chart.Dots}
	measured := chart.Series{Name: "each dot is one size or data set"}
	for _, t := range targets {
		if outcomes := t.outcomes(series); t.plot != "" && len(outcomes) > 0 {
			for _, o := range outcomes {
				if o.ratios != nil {
					measured.Points = append(measured.Points, plotter.XY{X: results.Summarise(o.ratios).Center, Y: float64(len(c.Rows))})
				}
			}
			c.Rows = append(c.Rows, t.plot)
		}
	}
	c.Series = []chart.Series{measured}
	return c
}

func speedProvenance(f *results.File) report.Section {
	used := report.Table{Caption: "Solvers and data", Columns: report.Prose("Name", "Version or hash", "Source or kernels")}
	add := func(name, version, source string) {
		if row := []report.Cell{{Text: name}, {Text: version}, {Text: source}}; !slices.ContainsFunc(used.Rows, func(r []report.Cell) bool { return slices.Equal(r, row) }) {
			used.Rows = append(used.Rows, row)
		}
	}
	for _, s := range f.Solvers {
		add(s.Name, strings.TrimSpace(fmt.Sprintf("%s %.12s", s.Version, s.Hash)), s.BLAS)
	}
	for _, p := range f.Problems {
		add(p.Name, p.Hash, p.Source)
	}
	return report.Section{Title: "Provenance of the targets' table", Tables: []report.Table{report.RunTable(f.Runs), used}}
}
