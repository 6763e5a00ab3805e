package report

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/bench/results"
)

func (r *Report) provenance() Section {
	section := Section{Title: "Provenance", Text: "A value F has the accuracy (F − optimum) / scale. Hashes are cut to 12 digits; the JSON report has them whole."}
	section.add(r.runTable(), r.solverTable(), r.problemTable(), r.sourceTable())
	return section
}

func (r *Report) runTable() Table {
	seeds := map[uint64]bool{}
	for _, row := range r.file.Rows {
		seeds[row.Seed] = true
	}
	delete(seeds, 0)
	table := RunTable(r.file.Runs)
	list := strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(seeds))), "[]")
	table.Rows = append(table.Rows, texts("Seeds", cmp.Or(list, "no solver is stochastic")))
	return table
}

// RunTable says how and where results were measured. Where shards differ, it lists every value.
func RunTable(runs []*results.Run) Table {
	table := Table{Caption: "The run", Columns: append(Names("Item"), Prose("Value")...)}
	for _, item := range []struct {
		name  string
		value func(*results.Run) string
	}{
		{"Command", func(r *results.Run) string { return commandLine(r.Command) }},
		{"Date", func(r *results.Run) string { return r.Date }},
		{"CPU", func(r *results.Run) string { return r.CPU }},
		{"Backend", func(r *results.Run) string { return r.Backend }},
		{"optbench", func(r *results.Run) string { return r.Version }},
		{"Go", func(r *results.Run) string { return r.Go + " " + r.OS + "/" + r.Arch }},
		{"Suite", func(r *results.Run) string { return strings.TrimSpace(r.Suite + " " + r.Plan) }},
		{"Samples", func(r *results.Run) string { return strconv.Itoa(r.Samples) }},
	} {
		var values []string
		for _, run := range runs {
			if v := item.value(run); !slices.Contains(values, v) {
				values = append(values, v)
			}
		}
		table.Rows = append(table.Rows, texts(item.name, cmp.Or(strings.Join(values, "; "), "not recorded")))
	}
	return table
}

// commandLine quotes the words for a POSIX shell.
func commandLine(words []string) string {
	plain := regexp.MustCompile(`^[\w./,:=@%+-]+$`)
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plain.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func (r *Report) solverTable() Table {
	table := Table{Caption: "Solvers", Columns: slices.Concat(Names("Solver"), Prose("Spec's hash, or version", "Parameters", "Conforms"))}
	for _, s := range r.file.Solvers {
		identity, verdict := Cell{Text: cmp.Or(s.Version, short(s.Hash))}, Cell{}
		if s.Absent != "" {
			identity = Cell{Text: "absent: " + s.Absent, Muted: true}
		}
		switch {
		case s.Conforms != nil && *s.Conforms:
			verdict.Text = "yes"
		case s.Conforms != nil:
			verdict = Cell{Text: "no: " + s.Fault, Failed: true}
		case s.Undecided != "":
			verdict.Text = "undecided: " + s.Undecided
		}
		var set []string
		for _, name := range slices.Sorted(maps.Keys(s.Set)) {
			set = append(set, fmt.Sprintf("%s=%v", name, s.Set[name]))
		}
		if s.Threads > 0 {
			set = append(set, "on "+plural(s.Threads, "thread"))
		}
		table.Rows = append(table.Rows, []Cell{{Text: s.Name}, identity, {Text: strings.Join(set, " ")}, verdict})
	}
	return table.withoutBlankColumns()
}

func (r *Report) problemTable() Table {
	table := Table{Caption: "Problems", Columns: slices.Concat(
		Names("Problem"), Numbers("n", "Threads", "Optimum", "Scale", "Set-up"), Names("Optimum from", "Hash", "Timed"))}
	for _, p := range r.problems {
		optimum, scale, setup, timed := Cell{}, Cell{}, Cell{}, ""
		if p.Scale > 0 {
			optimum, scale = Cell{Text: strconv.FormatFloat(p.Optimum, 'g', 10, 64), Value: p.Optimum}, Number(p.Scale, significant)
		}
		if p.Setup > 0 {
			setup = Number(p.Setup, Seconds)
		}
		if p.OwnTime {
			timed = "without the objective"
		}
		table.Rows = append(table.Rows, append(
			[]Cell{{Text: p.Name}, Number(float64(p.N), count), Number(float64(p.Threads), count), optimum, scale, setup},
			texts(p.OptimumFrom, short(p.Hash), timed)...))
	}
	return table.withoutBlankColumns()
}

func (r *Report) sourceTable() Table {
	table := Table{Caption: "Sources of the data", Columns: append(Names("Problem"), Prose("Source")...)}
	for _, p := range r.problems {
		if p.Source != "" {
			table.Rows = append(table.Rows, texts(p.Name, p.Source))
		}
	}
	return table
}

func short(hash string) string { return fmt.Sprintf("%.12s", hash) }
