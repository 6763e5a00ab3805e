package gobench

import (
	"strings"
	"testing"
	"time"
)

func TestPatternWithinAFunction(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "^BenchmarkDot$",
		"Norm":              "",
		"Norm|Dot/n=1":      "^BenchmarkDot$/n=1",
		"(Norm|Dot)/a|Do/b": "^BenchmarkDot$/a|^BenchmarkDot$/b",
		"Dot/a|Dot":         "^BenchmarkDot$",
		`[/|D]ot/\|/x`:      `^BenchmarkDot$/\|/x`,
		"/big":              "^BenchmarkDot$/big",
	} {
		if p, err := parsePattern(text); err != nil || p.within("BenchmarkDot") != want {
			t.Errorf("%q: got %q, %v; want %q", text, p.within("BenchmarkDot"), err, want)
		}
	}
}

func FuzzExactlySelectsOneName(f *testing.F) {
	f.Add("a/(b|c[/n-2")
	f.Add(`\/$^]`)
	f.Fuzz(func(t *testing.T, below string) {
		text := exactly("BenchmarkA/" + strings.ToValidUTF8(below, ""))
		p, err := parsePattern(text)
		if err != nil || p.within("BenchmarkA") != text || p.within("BenchmarkAB") != "" {
			t.Errorf("%q: %v, %v", text, p, err)
		}
		if parts := splitOutsideBrackets(below, '/'); strings.Join(parts, "/") != below {
			t.Errorf("%q is split as %q", below, parts)
		}
	})
}

const verbose = "goos: linux\nBenchmarkA\nBenchmarkA/x\nBenchmarkA/x-2 \t 5\t 1 ns/op\nlogBenchmarkA/y\n    a_test.go:3: wrong\n" +
	"--- FAIL: BenchmarkA/y\n--- FAIL: BenchmarkA\nFAIL\n"

func TestSplit(t *testing.T) {
	parts := split(verbose, "BenchmarkA")
	if len(parts) != 3 || parts[1] != (part{"BenchmarkA/x", "\nBenchmarkA/x-2 \t 5\t 1 ns/op\nlog"}) || parts[2].name != "BenchmarkA/y" {
		t.Fatalf("%q", parts)
	}
	if got := (execution{output: verbose}).failure(parts[2].text); got != "failed: a_test.go:3: wrong" {
		t.Error(got)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(verbose)
	f.Fuzz(func(t *testing.T, output string) {
		var joined string
		for _, p := range split(output, "BenchmarkA") {
			joined += p.name + p.text
		}
		if !strings.HasSuffix(output, joined) {
			t.Errorf("the parts make %q", joined)
		}
	})
}

func TestParseLength(t *testing.T) {
	for text, want := range map[string]Length{"3x": {Iterations: 3}, "1.5s": {Time: 1500 * time.Millisecond}, "0x": {}, "-1s": {}, "5": {}, "9999999999x": {}} {
		got, err := ParseLength(text)
		if got != want || (err == nil) == (want == Length{}) || err == nil && got.String() != text {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
