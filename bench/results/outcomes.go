package results

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	outcome    = regexp.MustCompile(`--- (FAIL|SKIP): (\S+)`)
	packageEnd = regexp.MustCompile(`^(ok  |FAIL)\s+(\S+)(?:\s+(\[.*\])|\s+[\d.]+s.*|\s+\(cached\).*)?$`)
	crashSign  = regexp.MustCompile(`(?:panic|fatal error|signal): .*|\*\*\* Test killed.*|^\S+\.go:\d+:\d+: .*`)
)

// verdict reads a line that starts or ends a package, or reports a failure, and
// says whether it was one.
func (t *transcript) verdict(l line, next string) bool {
	text := strings.TrimRight(l.text, " \t")
	if strings.HasPrefix(text, "Benchmark") && !strings.Contains(text, ": ") || strings.HasPrefix(text, "# ") && len(t.Runs) > 0 {
		return false
	}
	if sign := crashSign.FindString(text); t.crash == "" && !comment.MatchString(text) {
		t.crash = fmt.Sprintf("%.200s", sign)
	}
	name, header := strings.CutPrefix(text, "pkg:")
	switch end, report := packageEnd.FindStringSubmatch(text), outcome.FindStringSubmatch(text); {
	case header:
		t.start(l.number, strings.TrimSpace(name))
	case report != nil && !comment.MatchString(text):
		t.report(report[1], report[2], next)
	case text == "PASS" && t.waiting.number == 0:
		t.end("", false, "")
	case text == "FAIL":
		t.end("", true, "")
	case end != nil && (strings.Contains(text, "\t") || len(strings.Fields(text)) > 2):
		t.end(end[2], end[1] == "FAIL", end[3])
	default:
		return false
	}
	return true
}

func (t *transcript) report(kind, name, next string) {
	benchmark, ok := strings.CutPrefix(name, "Benchmark")
	switch {
	case !ok && kind == "FAIL":
		t.crash = name + " failed"
	case !ok:
	case kind == "SKIP":
		t.Skipped = append(t.Skipped, benchmark)
	default:
		// A parent fails with its sub-benchmark, and that is one failure.
		if !slices.ContainsFunc(t.mishaps, func(m mishap) bool {
			return m.pkg == t.pkg && m.failure != "" && strings.HasPrefix(m.benchmark, benchmark+"/")
		}) {
			failure := "failed"
			if strings.HasPrefix(next, "    ") && comment.MatchString(next) {
				failure += fmt.Sprintf(": %.200s", strings.TrimSpace(next))
			}
			t.mishaps = append(t.mishaps, mishap{pkg: t.pkg, benchmark: benchmark, failure: failure})
		}
		t.waiting, t.reported = line{}, true
	}
}

// start begins a package. Its first benchmarks may already have failed.
func (t *transcript) start(number int, name string) {
	if slices.Contains(t.Packages, t.pkg) {
		t.stop(false)
		t.pkg = new(Package)
	}
	t.pkg.Name, t.Packages = name, append(t.Packages, t.pkg)
	t.keep(number, "pkg: "+name)
}

// end closes a package. The test binary and then the go command each say how it ended.
func (t *transcript) end(name string, failed bool, cause string) {
	open := slices.Contains(t.Packages, t.pkg) || t.reported || t.waiting.number > 0
	if n := len(t.Packages); !open && n > 0 && (!failed || t.failed) {
		if last := t.Packages[n-1]; name == "" || last.Name == "" || last.Name == name {
			return
		}
	}
	if failed && t.waiting.number > 0 {
		t.mishaps = append(t.mishaps, mishap{pkg: t.pkg, benchmark: t.waiting.text, failure: "failed: " + cmp.Or(t.crash, "its process ended")})
		t.waiting, t.reported = line{}, false
	}
	// A binary that ran to its end printed a bare "FAIL", without the package's name.
	if t.abandon(); failed && (!t.reported || name != "") {
		t.pkg.Failure = cmp.Or(strings.TrimSpace(cause+" "+t.crash), "go test reported a failure")
	}
	if !slices.Contains(t.Packages, t.pkg) {
		t.Packages = append(t.Packages, t.pkg)
	}
	t.pkg.Name, t.pkg.Ended, t.failed = cmp.Or(t.pkg.Name, name), true, t.failed || failed
	t.pkg, t.crash, t.reported = new(Package), "", false
}

// stop closes a package whose output has no end.
func (t *transcript) stop(cut bool) {
	t.pkg.Cut = cut || t.waiting.number > 0
	if strings.HasPrefix(t.crash, "panic: ") || strings.HasPrefix(t.crash, "fatal error: ") {
		t.end("", true, "")
	} else if t.abandon(); t.pkg.Cut && !slices.Contains(t.Packages, t.pkg) {
		t.Packages = append(t.Packages, t.pkg)
	}
	t.crash, t.reported = "", false
}
