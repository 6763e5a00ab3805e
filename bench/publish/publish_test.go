package main

import (
	"compress/gzip"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/bench/suites"
)

func TestCommittedReportsFollowFromTheRawResults(t *testing.T) {
	if os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("set OPTBENCH_SLOW=1")
	}
	if err := (&publisher{dir: "../../results"}).render(true); err != nil {
		t.Error(err)
	}
}

func TestTargetsAreJudgedByPairedRounds(t *testing.T) {
	p, races := &publisher{dir: t.TempDir()}, new(track)
	for instance, rival := range map[string][]float64{"a": {4, 4, 4, 4, 4, 4}, "b": {0.25, 0.25, 0.25, 0.25, 0.25, 1}, "c": {0.4, 0.4, 0.4, 0.4, 0.4, 0.4}} {
		for round, factor := range rival {
			// The machine slows from round to round, for both sides.
			races.record("Models", instance, oursWhole, float64(round+1)*1e9, "ns/op")
			races.record("Models", instance, "slow", 9*float64(round+1)*1e9, "ns/op")
			races.record("Models", instance, "fast", factor*float64(round+1)*1e9, "ns/op")
		}
	}
	if err := p.saveRaw("models", races.text.Bytes()); err != nil {
		t.Fatal(err)
	}
	if err := p.render(true); err == nil {
		t.Error("reports that do not exist pass the check")
	}
	if err := p.render(false); err != nil {
		t.Fatal(err)
	}
	if err := p.render(true); err != nil {
		t.Error(err)
	}
	text, _ := os.ReadFile(filepath.Join(p.dir, "README.md"))
	for _, want := range []string{
		"| fast | 3.50 s | 14.0 s | 4.00× ±0% | 0.8× | met |",
		"| 0.250× ±300% | 0.8× | level |",
		"| 0.400× ±0% | 0.8× | **missed** |",
		"| 0.737× ±59% | 2.5× | **missed** |", // the cube root of 4 × 0.25 × 0.4
		"| 8× | not measured |",
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestRawResultsHoldNoLocalPath(t *testing.T) {
	p := &publisher{dir: t.TempDir(), scratch: "/scratch/x"}
	t.Setenv("OPTBENCH_REFERENCE", "/sets")
	t.Setenv("OPTBENCH_PYTHON", "/env/bin/python")
	if err := p.saveRaw("a", []byte("-o /scratch/x/a.txt /sets/data/a9a /env/bin/python")); err != nil {
		t.Fatal(err)
	}
	file, _ := os.Open(p.rawPath("a"))
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := io.ReadAll(unpacked); string(got) != "-o a.txt $OPTBENCH_REFERENCE/data/a9a python" {
		t.Errorf("got %q", got)
	}
}

func TestLIBLINEARGetsTheLoosestTolerance(t *testing.T) {
	for _, enough := range []float64{0.5, 3e-3, 1e-9} {
		got, err := loosest(8, func(e float64) (bool, error) { return e <= enough, nil })
		if err != nil || got > enough || got*math.Exp2(0.25) <= enough {
			t.Errorf("got %v, %v; want just under %v", got, err, enough)
		}
	}
	if _, err := loosest(16, func(float64) (bool, error) { return false, nil }); err == nil {
		t.Error("a tolerance was found where none suffices")
	}
}

func TestRealSuiteLoads(t *testing.T) {
	t.Setenv("OPTBENCH_REFERENCE", t.TempDir())
	if _, err := suites.Load(filepath.Base(realSuite)); err != nil {
		t.Error(err)
	}
}
