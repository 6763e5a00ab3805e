package main

import (
	_ "embed" // for the script
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/peers"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/solvers"
)

//go:embed shapes.py
var shapesScript string

var sixShapes = []string{"tall", "tallz", "wide", "square", "text", "onehot"}

func (t *track) shapes() error { return t.raceShapes("Shapes", sixShapes, false) }

func (t *track) otherShapes() error {
	return t.raceShapes("OtherShapes", []string{"sensors", "baskets", "genotypes"}, false)
}

func (t *track) paths() error { return t.raceShapes("Paths", sixShapes, true) }

func (t *track) classes() error {
	return t.raceShapes("Classes", []string{"features", "documents"}, false)
}

// raceShapes races either the paths of some shapes, or their single models.
func (t *track) raceShapes(work string, shapes []string, paths bool) error {
	return t.onShapes(shapes, func(m shapedModel) error {
		if (m.Path > 0) != paths || !t.wants(m.Name) {
			return nil
		}
		task, err := m.task(1)
		if err != nil {
			return t.forfeit(work, m.Name, failed, err)
		}
		return t.raceModel(work, m.Name, task, rivalsFor(task))
	})
}

// solveThreads times whole default solves of the large shapes, on one thread and on two.
func (t *track) solveThreads() error {
	const work = "SolveThreads"
	defer func(rounds int) { t.rounds = rounds }(t.rounds)
	t.rounds = min(t.rounds, fewRounds["shapes"])
	return t.onShapes([]string{"tallz", "text", "onehot"}, func(m shapedModel) error {
		if !m.is("lasso100", "logl1-100", "logl2") || !t.wants(m.Name) {
			return nil
		}
		one, oneErr := m.task(1)
		two, twoErr := m.task(2)
		if err := errors.Join(oneErr, twoErr); err != nil {
			return t.forfeit(work, m.Name, failed, err)
		}
		optima, _, err := t.rehearse(one)
		if err == nil {
			err = t.race(work, m.Name, t.whole("one-thread", "", one, optima, patience), t.whole(oursWhole, "", two, optima, patience))
		}
		if err != nil {
			return t.forfeit(work, m.Name, failed, err)
		}
		return nil
	})
}

// shapedModel is an entry of the script's models.json, with its data.
type shapedModel struct {
	Name, Shape, Kind, Loss   string
	Rows, Cols, Classes, Path int
	L1, L2                    float64
	Sparse, Intercept         bool

	a *solvers.Matrix
	b []float64
}

func (m shapedModel) is(models ...string) bool {
	return slices.ContainsFunc(models, func(model string) bool { return m.Name == m.Shape+"-"+model })
}

// onShapes makes and reads the data of each shape once, and visits its models.
func (t *track) onShapes(shapes []string, visit func(shapedModel) error) error {
	t.notes.Problem(&results.Problem{Name: "the shapes", Source: fmt.Sprintf("bench/publish/shapes.py --seed %d", t.seed)})
	for _, shape := range shapes {
		models, err := t.makeShape(shape)
		if err != nil {
			return fmt.Errorf("%s: %w", shape, err)
		}
		for _, m := range models {
			if err := visit(m); err != nil {
				return fmt.Errorf("%s: %w", m.Name, err)
			}
		}
	}
	return nil
}

func (t *track) makeShape(shape string) (models []shapedModel, err error) {
	dir := filepath.Join(t.scratch, "shapes")
	defer os.RemoveAll(dir)
	cmd := exec.CommandContext(t.ctx, peers.Python(), "-c", shapesScript, dir, shape, "--seed", strconv.Itoa(t.seed))
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("shapes.py: %w", err)
	}
	text, err := os.ReadFile(filepath.Join(dir, "models.json"))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &models); err != nil {
		return nil, err
	}
	a, err := models[0].readMatrix(filepath.Join(dir, shape))
	for i := 0; i < len(models) && err == nil; i++ {
		models[i].a = a
		models[i].b, err = readArray[float64](filepath.Join(dir, shape, models[i].Kind))
	}
	return models, err
}

// readMatrix returns the matrix in the form that a file's reader would give it.
func (m shapedModel) readMatrix(dir string) (*solvers.Matrix, error) {
	a := &solvers.Matrix{Rows: m.Rows, Cols: m.Cols}
	values, err := readArray[float64](filepath.Join(dir, "values"))
	if err != nil || !m.Sparse {
		a.Dense = values
		return a, err
	}
	if slices.ContainsFunc(values, func(v float64) bool { return v != 1 }) {
		a.Value = values
	}
	offsets, err := readArray[int32](filepath.Join(dir, "offsets"))
	if err != nil {
		return nil, err
	}
	for _, offset := range offsets {
		a.Start = append(a.Start, int(offset))
	}
	a.Index, err = readArray[int32](filepath.Join(dir, "columns"))
	return a, err
}

func readArray[T int32 | float64](path string) ([]T, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	values := make([]T, len(raw)/binary.Size(T(0)))
	_, err = binary.Decode(raw, binary.NativeEndian, values)
	return values, err
}

func (m shapedModel) task(threads int) (*bench.Task, error) {
	loss, err := losses.Load(m.Loss)
	if err != nil {
		return nil, err
	}
	model := &linear.Model{A: m.a, B: m.b, Loss: loss, L1: m.L1, L2: m.L2, Classes: m.Classes, Intercept: m.Intercept, Threads: threads}
	in := &problems.Instance{Name: m.Name, Model: model, Start: make([]float64, model.Unknowns())}
	request := problems.Request{Loss: m.Loss, L1: m.L1, L2: m.L2, Intercept: m.Intercept, Path: m.Path, Threads: threads}
	return &bench.Task{Request: request, Instance: in, Start: in.Start, Threads: threads, Seed: 1}, renew(in, m.Path)
}
