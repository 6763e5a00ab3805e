package results

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// line is a line of output, with the number of the file's line on which it starts.
type line struct {
	number int
	text   string
}

// stream is the plain text of a file, or what its JSON events hold for one package.
type stream struct {
	pkg   string
	lines []line
	// partial says that the last line has no end yet, and running that an event
	// started the package and none has ended it.
	partial, running bool
}

// event is a line of "go test -json"; see "go doc cmd/test2json".
type event struct{ Action, Package, ImportPath, Test, Output string }

var (
	actions    = []string{"start", "run", "pause", "cont", "pass", "bench", "fail", "output", "skip", "build-output", "build-fail"}
	eventStart = regexp.MustCompile(`^\{ ?"(Time|Action|ImportPath)":`)
)

// streams undoes the framing of "go test -json", which splits lines and interleaves packages.
func streams(text string) []*stream {
	all := []*stream{{}}
	plain, byPackage, number := all[0], map[string]*stream{}, 0
	var last *stream
	for l := range strings.Lines(text) {
		number++
		var e event
		if !strings.HasPrefix(l, "{") || json.Unmarshal([]byte(l), &e) != nil || !slices.Contains(actions, e.Action) {
			if last != nil && eventStart.MatchString(l) && !json.Valid([]byte(l)) {
				last.write(number, "\n"+tornEvent+"\n")
			}
			plain.write(number, l)
			continue
		}
		pkg, _, _ := strings.Cut(cmp.Or(e.Package, e.ImportPath), " ")
		if byPackage[pkg] == nil {
			byPackage[pkg] = &stream{pkg: pkg}
			all = append(all, byPackage[pkg])
		}
		last = byPackage[pkg]
		last.add(number, e)
	}
	return all
}

// tornEvent stands in a stream for an event that could not be read.
const tornEvent = "\x00torn event"

// add writes an event as the text that "go test" prints for it. Where the
// output holds that text too, the repeat does no harm.
func (s *stream) add(number int, e event) {
	switch {
	case e.Action == "output" || e.Action == "build-output":
		s.write(number, lineEnds.Replace(e.Output))
	case e.Action == "start":
		s.running = true
	case e.Test != "" && e.Action == "fail":
		s.write(number, "--- FAIL: "+e.Test+"\n")
	case e.Test != "":
	case e.Action == "fail":
		s.partial, s.running = false, false
		s.write(number, "FAIL\t"+s.pkg+"\n")
	case e.Action == "pass" || e.Action == "skip":
		s.partial, s.running = false, false
		s.write(number, "ok  \t"+s.pkg+"\n")
	}
}

func (s *stream) write(number int, text string) {
	for l := range strings.Lines(text) {
		if !s.partial {
			s.lines = append(s.lines, line{number: number})
		}
		body, ended := strings.CutSuffix(l, "\n")
		if last := &s.lines[len(s.lines)-1]; len(last.text) > 2*lineLimit {
			// A long log comes in many events. Only the ends of its line matter.
			last.text = last.text[:lineLimit/2] + last.text[len(last.text)-lineLimit/2:] + body
		} else {
			last.text += body
		}
		s.partial = !ended
	}
}
