package gobench

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/bench/results"
)

// part is what a verbose run printed from the start of one benchmark to the start of the next.
type part struct{ name, text string }

// split divides the verbose output of one function. Each benchmark announces its
// name at the end of a line, which a log may have begun.
func split(output, function string) (parts []part) {
	announcement := regexp.MustCompile(`(?m)(--- [A-Z]+: |=== [A-Z]+ +)?(` + regexp.QuoteMeta(function) + `(?:/\S*)?)$`)
	start := 0
	for _, m := range announcement.FindAllStringSubmatchIndex(output, -1) {
		name := output[m[4]:m[5]]
		if m[2] >= 0 || slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			continue
		}
		if len(parts) > 0 {
			parts[len(parts)-1].text = output[start:m[4]]
		}
		parts, start = append(parts, part{name, output[m[1]:]}), m[1]
	}
	return parts
}

// maxCrashes bounds how often a function is started again, without the sub-benchmarks that crashed it.
const maxCrashes = 20

// discover runs what a pattern selects of one function, and adds the benchmarks that it turns out to hold.
func (p program) discover(ctx context.Context, function, selected string) {
	var crashed []string
	for len(crashed) < maxCrashes && ctx.Err() == nil {
		flags := []string{"-test.v"}
		if crashed != nil {
			flags = append(flags, "-test.skip="+strings.Join(crashed, "|"))
		}
		e := p.execute(ctx, nil, p.gomaxprocs(), selected, p.Length, flags...)
		p.noteUnits(e.output)
		parts := split(e.output, function)
		for _, part := range parts {
			p.readResult(part)
		}
		if explained := p.readReports(e, parts); e.ended == "" || explained && finalFail.MatchString(e.output) {
			if len(parts) == 0 {
				p.skip(function)
			}
			return
		}
		// The last benchmark to start is to blame, unless it finished.
		if n := len(parts); n > 1 && p.find(parts[n-1].name) == nil {
			p.add(parts[n-1].name).Failure = e.failure(parts[n-1].text)
			crashed = append(crashed, exactly(parts[n-1].name))
			continue
		}
		p.add(function).fail(e.failure(e.output))
		return
	}
}

var (
	finalFail = regexp.MustCompile(`(?m)FAIL$`)
	reported  = regexp.MustCompile(`--- (FAIL|SKIP): (Benchmark\S*)`)
)

func (p program) readResult(part part) {
	count := regexp.MustCompile(regexp.QuoteMeta(part.name+suffix(p.gomaxprocs())) + ` *\t *(\d+)\t`).FindStringSubmatch(part.text)
	if count == nil {
		return
	}
	b := p.add(part.name)
	b.iterations, _ = strconv.Atoi(count[1])
	if sample := b.read(part.text, p.gomaxprocs()); sample != nil {
		b.Samples = results.Samples{}
		b.Samples.Add(sample)
	}
}

// readReports records the benchmarks that were skipped or that failed, and says whether any failed.
func (p program) readReports(e execution, parts []part) bool {
	var failed []string
	for _, report := range reported.FindAllStringSubmatch(e.output, -1) {
		// A failure after the first iteration is reported with the suffix.
		i := slices.IndexFunc(parts, func(part part) bool { return part.name == report[2] })
		if i < 0 {
			i = slices.IndexFunc(parts, func(part part) bool { return part.name+suffix(p.gomaxprocs()) == report[2] })
		}
		switch {
		case i < 0:
		case report[1] == "SKIP":
			p.skip(parts[i].name)
		case !slices.ContainsFunc(failed, func(child string) bool { return strings.HasPrefix(child, parts[i].name+"/") }):
			p.add(parts[i].name).fail(e.failure(parts[i].text))
			failed = append(failed, parts[i].name)
		}
	}
	return failed != nil
}

var unitLine = regexp.MustCompile(`(?m)^Unit .*\n`)

// noteUnits keeps the lines by which a benchmark says which way a metric is better.
func (s *side) noteUnits(output string) {
	if f, err := results.Read(strings.NewReader(strings.Join(unitLine.FindAllString(output, -1), "")), s.name); err == nil {
		for key, metadata := range f.Units {
			s.file.Units[key] = metadata
		}
	}
}

func (s *side) skip(name string) {
	if name = strings.TrimPrefix(name, "Benchmark"); !slices.Contains(s.file.Skipped, name) {
		s.file.Skipped = append(s.file.Skipped, name)
	}
}
