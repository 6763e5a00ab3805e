package results

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// transcript picks the results out of what "go test" printed, and notes what
// went wrong. The testing package prints a benchmark's name and a tab before it
// runs, and the figures after, so that anything may come between the two.
type transcript struct {
	*File
	// tabbed says that the results have the tabs of "go test".
	tabbed bool
	// kept holds whole results, and the lines that say how to read them.
	kept    []line
	mishaps []mishap

	pkg *Package
	// waiting is a name that has no figures yet, and latest the last name seen.
	waiting line
	latest  string
	// crash is the first sign of why the package may fail, and reported says that a benchmark did.
	crash    string
	reported bool
	// failed says that some package has, so that the go command's last "FAIL" is no news.
	failed bool
}

// mishap is a benchmark's failure, or a result of it that was lost.
type mishap struct {
	pkg                        *Package
	benchmark, failure, damage string
}

// lineLimit is below the length at which benchfmt stops.
const lineLimit = 60 << 10

const (
	number = `[-+]?(?:\d+\.?\d*(?:[eE][-+]?\d+)?|\.\d+(?:[eE][-+]?\d+)?|(?i:nan|inf(?:inity)?))`
	unit   = `\S*[^\s\d.+-]\S*`
)

var (
	wholeResult = regexp.MustCompile(`^Benchmark(\S*)\s+\d+(?:\s+` + number + `\s+` + unit + `)+\s*$`)
	tabbedName  = regexp.MustCompile(`Benchmark((?:[^\s\p{Ll}]\S*)?) *\t`)
	leadingName = regexp.MustCompile(`^Benchmark([^\s\p{Ll}:]\S*)(\s.*)`)
	figures     = regexp.MustCompile(`\d((?:\t *` + number + ` ` + unit + `)+)\s*$`)
	setting     = regexp.MustCompile(`^(?:cpu:(?:\s|$)|Unit\s+\S+(?:\s+[^\s=]+=\S*)+\s*$)`)
	comment     = regexp.MustCompile(`^(?:#|//|\s+\S+\.go:\d+: )`)
)

func (t *transcript) read(s *stream) {
	t.pkg, t.crash = &Package{Name: s.pkg}, ""
	t.tabbed = slices.ContainsFunc(s.lines, func(l line) bool { return strings.Contains(l.text, "\t") && figures.MatchString(l.text) })
	t.keep(0, "pkg: "+s.pkg)
	for i, l := range s.lines {
		next := ""
		if i+1 < len(s.lines) {
			next = s.lines[i+1].text
		}
		if !t.verdict(l, next) {
			t.result(l)
		}
	}
	t.stop(s.running)
}

func (t *transcript) keep(number int, text string) {
	if len(text) < lineLimit {
		t.kept = append(t.kept, line{number, text})
	} else {
		t.unreadable(number, "", "the line is too long")
	}
}

// result reads a line that may hold a result, or a part of one.
func (t *transcript) result(l line) {
	switch {
	case l.text == tornEvent:
		t.unreadable(l.number, "", "the JSON event is not whole")
		return
	case setting.MatchString(l.text):
		t.keep(l.number, l.text)
		return
	case comment.MatchString(l.text) && t.waiting.number == 0:
		return
	case !strings.Contains(l.text, "Benchmark") && !strings.Contains(l.text, "\t"):
		return
	}
	tail, named := figures.FindStringSubmatch(l.text), tabbedName.FindAllStringSubmatch(l.text, -1)
	// After a name and a tab, what looks like figures without tabs may be a log.
	doubtful := t.tabbed && tail == nil && (named != nil || t.waiting.number > 0) && !strings.Contains(l.text, "/op")
	if whole := wholeResult.FindStringSubmatch(l.text); whole != nil && !doubtful {
		t.abandon()
		t.latest = whole[1]
		t.keep(l.number, l.text)
		return
	}
	if named != nil {
		if !strings.HasPrefix(l.text, named[0][0]) {
			named = named[len(named)-1:] // A log without a line end came first.
		}
		t.abandon()
		t.waiting, t.latest = line{l.number, named[0][1]}, named[0][1]
	}
	switch loose := leadingName.FindStringSubmatch(l.text); {
	case tail != nil && t.waiting.number > 0 && (named != nil || strings.Contains(tail[1], "/op") || strings.HasPrefix(l.text, " ")):
		// Only the iteration count can have run into a log, and nothing reads that.
		t.keep(l.number, "Benchmark"+t.waiting.text+" 1"+tail[1])
		t.waiting = line{}
	case tail != nil && strings.Contains(tail[1], " ns/op"):
		t.unreadable(l.number, t.latest, "figures without a benchmark's name")
	case loose != nil && t.waiting.number == 0 && (!t.tabbed || strings.Contains(loose[2], "/op")):
		t.unreadable(l.number, loose[1], "not a name, a count, and values with units")
	}
}

// abandon gives up waiting for a benchmark's figures.
func (t *transcript) abandon() {
	if t.waiting.number > 0 {
		t.unreadable(t.waiting.number, t.waiting.text, "a name without figures")
		t.waiting = line{}
	}
}

func (t *transcript) unreadable(number int, benchmark, what string) {
	err := fmt.Errorf("%s:%d: %s", t.Name, number, what)
	if t.Unreadable = append(t.Unreadable, err); benchmark != "" {
		t.mishaps = append(t.mishaps, mishap{pkg: t.pkg, benchmark: benchmark, damage: err.Error()})
	}
}
