// Package report turns a results file into tables and plots, as Markdown, LaTeX,
// HTML, CSV or JSON. A report depends on nothing but the file and the options.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench/results"
)

// Options choose what a report shows. The zero value gives the defaults.
type Options struct {
	Title string
	// Baseline is the solver that the others are held against. The default is
	// the first of those that take the most problems.
	Baseline string
	// Curves names the problems whose convergence is drawn, or is just "all".
	// The default is the six with the most unknowns.
	Curves []string
}

// Report is a results file, compared.
type Report struct {
	Document
	file     *results.File
	problems []*results.Problem
	cells    map[results.Key]results.Cell
	contests []*contest
	baseline string
}

// New builds the report of a file that "optbench run" wrote.
func New(f *results.File, options Options) (*Report, error) {
	switch {
	case len(f.Runs) == 0 && len(f.Series) > 0:
		return nil, fmt.Errorf(`%s holds plain Go benchmarks, which name no solver or problem; "optbench compare" and benchstat read those`, f.Name)
	case len(f.Rows) == 0:
		return nil, fmt.Errorf(`%s holds no results; "optbench run -o FILE" writes them`, f.Name)
	case len(f.Unreadable) > 0:
		return nil, f.Unreadable[0]
	}
	r := &Report{file: f, cells: f.Cells(), problems: slices.Clone(f.Problems)}
	slices.SortStableFunc(r.problems, func(a, b *results.Problem) int { return cmp.Compare(a.Index, b.Index) })
	for _, goal := range goals(f) {
		if c := r.contest(goal); len(c.solvers) > 0 {
			r.contests, r.Goals = append(r.contests, c), append(r.Goals, goalName(goal))
			if c.usual() {
				r.Goal = goalName(goal)
			}
		}
	}
	var err error
	if r.baseline, err = chooseBaseline(f, options.Baseline); err != nil {
		return nil, err
	}
	convergence, err := r.convergence(options.Curves)
	if err != nil {
		return nil, err
	}

	r.Title, r.Lead = cmp.Or(options.Title, "Solvers compared on the suite "+f.Runs[0].Suite), r.lead()
	r.Sections = slices.DeleteFunc([]Section{
		r.summary(), r.profiles(), r.pairs(), r.dataProfiles(), r.scaling(), convergence,
		r.times(), r.counts(), r.setup(), r.failures(), r.provenance(),
	}, func(s Section) bool { return len(s.Tables)+len(s.Charts) == 0 })
	r.nameCharts()
	return r, nil
}

// goals lists the accuracies, loosest first, and then the other goals.
func goals(f *results.File) []results.Goal {
	set := map[results.Goal]bool{}
	for _, row := range f.Rows {
		set[row.Goal] = true
	}
	return slices.SortedFunc(maps.Keys(set), func(a, b results.Goal) int {
		return cmp.Or(cmp.Compare(b.Accuracy, a.Accuracy), cmp.Compare(a.Iterations, b.Iterations))
	})
}

func chooseBaseline(f *results.File, name string) (string, error) {
	taken := map[string]int{}
	for key, cell := range f.Cells() {
		if measure(cell, results.Time).ran() {
			taken[key.Solver]++
		}
	}
	var ran []string
	for _, s := range f.Solvers {
		if taken[s.Name] > 0 {
			ran = append(ran, s.Name)
		}
	}
	switch {
	case name != "" && taken[name] == 0:
		return "", fmt.Errorf("the baseline %q did not run in %s; these did: %s", name, f.Name, strings.Join(ran, ", "))
	case name != "" || len(ran) == 0:
		return name, nil
	}
	return slices.MaxFunc(ran, func(a, b string) int { return cmp.Compare(taken[a], taken[b]) }), nil
}

func (r *Report) lead() string {
	same := "start, threads and target"
	if slices.ContainsFunc(r.file.Solvers, func(s *results.Solver) bool { return s.Threads > 0 }) {
		same = "start and target"
	}
	text := fmt.Sprintf("%s on %s. On each problem all had the same %s, and optbench scored every answer itself.",
		plural(len(r.file.Solvers), "solver"), plural(len(r.problems), "problem"), same)
	if gap := r.gap(); gap != "" {
		text += " These results are incomplete: " + gap + "."
	}
	var absent []string
	for _, s := range r.file.Solvers {
		if s.Absent != "" {
			absent = append(absent, s.Name)
		}
	}
	if len(absent) > 0 {
		text += " Absent, and so not measured: " + strings.Join(absent, ", ") + "."
	}
	for _, p := range r.problems {
		if p.Disproved != "" {
			text += " No solver is ranked by accuracy on " + p.Name + ": " + p.Disproved + "."
		}
	}
	return text
}

// gap says what the results lack, or is empty.
func (r *Report) gap() string {
	finished := map[int]bool{}
	for _, run := range r.file.Runs {
		finished[run.Shard] = run.Finished
	}
	if shards := r.file.Runs[0].Shards; len(finished) < shards {
		return fmt.Sprintf("they hold %d of %d shards", len(finished), shards)
	}
	if slices.Contains(slices.Collect(maps.Values(finished)), false) {
		return "the run did not finish"
	}
	return ""
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
