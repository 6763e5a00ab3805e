package results

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func read(t *testing.T, text string) *File {
	t.Helper()
	f, err := Read(strings.NewReader(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func stored(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// outline lists each benchmark with its number of samples, and all that went wrong.
func outline(f *File) (lines []string) {
	note := func(text string, set bool) string { return map[bool]string{true: text}[set] }
	for _, s := range f.Series {
		lines = append(lines, fmt.Sprint(path.Base(s.Package), " ", s.Name, " ", len(s.Samples[Allocs]), note(" failed", s.Failure != ""), note(" damaged", s.Damage != "")))
	}
	for _, p := range f.Packages {
		if p.Failure != "" || !p.Ended {
			lines = append(lines, path.Base(p.Name)+note(" failed", p.Failure != "")+note(" cut", p.Cut)+note(" open", !p.Ended))
		}
	}
	slices.Sort(lines)
	return lines
}

// The files are the output of Go 1.26 with -count 2. The packages do not build
// (broken), call log.Fatal (exits), fail, log in several ways, panic and time out (slow).
func TestRealOutputOfGoTest(t *testing.T) {
	logs := []string{"logs Bare-2 2", "logs Line-2 2", "logs Log-2 2", "logs Name-2 2", "logs Sub/n-10-2 2"}
	common := append([]string{
		"broken failed", "exits failed", "exits Good-2 2", "panics failed", "panics Panic-2 0 failed", "panics Good-2 2", "slow failed",
		"fails Error-2 0 failed", "fails Fatal 0 failed", "fails Good-2 2", "fails Sub/bad 0 failed", "fails Sub/good-2 2",
	}, logs...)
	for name, want := range map[string][]string{
		// Only without -v is the name printed before a benchmark runs.
		"go-test-all.txt":     append([]string{"exits Exit-2 0 failed"}, common...),
		"go-test-verbose.txt": common,
		"go-test-all.json":    common,
		"go-test-cpus.txt":    append([]string{"logs Bare 2", "logs Line 2", "logs Log 2", "logs Name 2", "logs Sub/n-10 2"}, logs...),
	} {
		f := read(t, stored(t, name))
		if diff := cmp.Diff(slices.Sorted(slices.Values(want)), outline(f)); diff != "" || f.Unreadable != nil {
			t.Errorf("%s: %v\n%s", name, f.Unreadable, diff)
		}
	}
}

func TestSplitAndDamagedLines(t *testing.T) {
	const figures = "     100\t 12.5 ns/op\t 3 allocs/op\n"
	const whole = "BenchmarkA-2 \t" + figures
	long := strings.Repeat("x", 200_000)
	event := func(pkg, output string) string {
		return fmt.Sprintf(`{"Action":"output","Package":%q,"Output":%q}`+"\n", pkg, output)
	}
	for text, want := range map[string]string{
		long + "\n" + whole:                                           ". A-2 1",
		"BenchmarkA-2 \t" + long + figures:                            ". A-2 1",
		"BenchmarkA-2 \t5 6 items\n" + figures:                        ". A-2 1",
		"BenchmarkA-2 \t77" + figures:                                 ". A-2 1",
		"BenchmarkA-2 \t1\t2 rows\n" + figures:                        ". A-2 0 damaged",
		"BenchmarkA-2 \tlog\n# log" + figures:                         ". A-2 1",
		"Unit tests pass\n# " + whole + whole:                         ". A-2 1",
		`{"Action":"login"}` + "\n" + whole:                           ". A-2 1",
		"panic: recovered\n" + whole + "PASS\n":                       ". A-2 1",
		"BenchmarkA-2 \tlog\n" + figures + figures:                    ". A-2 1 damaged",
		"BenchmarkB-2 \tlog\n" + whole:                                ". A-2 1|. B-2 0 damaged",
		"BenchmarkA-2 log\n 100 12.5 ns/op\n":                         ". A-2 0 damaged",
		whole + "BenchmarkA-2 100 fast ns/op\n":                       ". A-2 1 damaged",
		"pkg: p\n" + whole + "BenchmarkA-2 \t     100\t 12":           "p A-2 1 damaged|p cut open",
		"pkg: p\n" + whole + "pkg: q\n" + whole + "PASS\n":            "p A-2 1|p open|q A-2 1",
		whole + "PASS\nok  \tp\t1s\nFAIL\tq [setup failed]\n":         ". A-2 1|q failed",
		"--- FAIL: TestX (0.00s)\nFAIL\nFAIL\tp\t0.1s\n":              ". failed",
		whole + "panic: boom\n":                                       ". A-2 1|. failed",
		`{"Action":"start","Package":"p"}` + "\n" + event("p", whole): "p A-2 1|p cut open",
		event("p", "BenchmarkA-2 \t") + event("q", "BenchmarkB-2 \t") + event("p", figures) + event("q", figures): "p A-2 1|q B-2 1",
	} {
		if got := strings.Join(outline(read(t, text)), "|"); got != want {
			t.Errorf("%.200q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"go-test-cpus.txt", "go-test-all.json"} {
		f.Add(stored(f, name)[:2000])
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Read(strings.NewReader(text), "f")
		if err != nil {
			return
		}
		for _, s := range file.Series {
			if len(s.Samples) == 0 && s.Failure == "" && s.Damage == "" {
				t.Errorf("%q has no samples, and no reason", s.Name)
			}
		}
	})
}
