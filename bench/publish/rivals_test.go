package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/problems"
)

func smallTask(t *testing.T, path int) *bench.Task {
	t.Helper()
	task, err := newTask(problems.Request{Synthetic: &problems.Synthetic{Rows: 60, Cols: 5, Seed: 1}, Loss: "logistic", L1: 1, Path: path})
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func rendered(t *testing.T, p *publisher, want ...string) {
	t.Helper()
	files, err := p.reports()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range want {
		if text := string(files["README.md"]); !strings.Contains(text, row) {
			t.Errorf("no %q in\n%s", row, text)
		}
	}
}

func TestMeansByShapeAndGrowth(t *testing.T) {
	p, races := &publisher{dir: t.TempDir()}, new(track)
	pair := func(work, instance string, own, rival float64) {
		races.record(work, instance, oursWhole, own*1e9, "ns/op")
		races.record(work, instance, "glmnet", rival*1e9, "ns/op")
	}
	pair("Shapes", "tall-a", 1, 2)
	pair("Shapes", "tall-b", 1, 8)
	pair("Shapes", "tallz-a", 1, 4)
	races.record("Shapes", "tallz-b", oursWhole, 1, failed)
	races.record("Shapes", "wide-a", oursWhole, 1, unrivalled)
	pair("Grown", "base-a", 1, 3)
	pair("Grown", "rows-a", 10, 15)
	if err := p.saveRaw("shapes", races.text.Bytes()); err != nil {
		t.Fatal(err)
	}
	rendered(t, p,
		"| geometric mean of 3 out of 5 | the fastest |  |  | 4.00× | 2× | **missed** |",
		"| tall, geometric mean | the fastest |  |  | 4.00× | 1.3× | met |",
		"| tallz, geometric mean of 1 out of 2 | the fastest |  |  | 4.00× | 1.3× | **missed** |",
		"| tallz-b |  |  |  | failed | 0.7× | **missed** |",
		"| wide-a |  |  |  | unrivalled |",
		"| rows-a | glmnet | 10.0× | 5.00× | 0.500× | 1× | **missed** |")
}

func TestEveryPenaltyOfAPathIsScored(t *testing.T) {
	task := smallTask(t, 4)
	optima, err := prove(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	races := &track{ctx: t.Context()}
	if _, err := races.whole(oursWhole, "", task, optima, patience).run(); err != nil {
		t.Error(err)
	}
	for k := range optima {
		lower := slices.Clone(optima)
		lower[k] *= 1 - 3*accuracy
		if _, err := races.whole(oursWhole, "", task, lower, patience).run(); !errors.Is(err, errShort) {
			t.Errorf("penalty %d: got %v", k, err)
		}
	}
}

func TestKeptHeatsAreChecked(t *testing.T) {
	task, dir := smallTask(t, 0), t.TempDir()
	p := &publisher{dir: dir, heatsFile: filepath.Join(dir, "heats.json"), quick: true}
	// race alters the kept draw, races, and returns the draw that is then kept.
	race := func(alter func(*draw)) (d draw) {
		key := "small " + fingerprintOf(task)
		err := p.speed(t.Context(), "classes", func(races *track) error {
			liblinear, _ := races.pool.Lookup("liblinear")
			if _, err := races.describe("liblinear", liblinear); err != nil {
				t.Skip(err)
			}
			d = races.draws[key]
			alter(&d)
			races.draws[key] = d
			return races.raceModel("Classes", "small", task, []string{"liblinear"})
		})
		kept, loadErr := loadDraws(p.heatsFile)
		if err := errors.Join(err, loadErr); err != nil {
			t.Fatal(err)
		}
		return kept[key]
	}
	first := race(func(*draw) {})
	if again := race(func(*draw) {}); len(first.Finalists) != 1 || !slices.Equal(again.Finalists, first.Finalists) {
		t.Fatalf("the finalists were %v, and are %v", first.Finalists, again.Finalists)
	}
	if again := race(func(d *draw) { d.Finalists[0].Stop.Tolerance = 0.9 }); again.Finalists[0].Stop != first.Finalists[0].Stop {
		t.Errorf("a stop that misses the optimum became %v", again.Finalists[0].Stop)
	}
	rendered(t, p, "| small | liblinear |")
	race(func(d *draw) { d.Finalists[0].Seconds = -1 }) // That allows us no time.
	rendered(t, p, "| small |  |  |  | failed |")

	if err := os.WriteFile(p.heatsFile, []byte("null"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := loadDraws(p.heatsFile); err == nil {
		t.Error("a file that holds no heats was loaded")
	}
}
