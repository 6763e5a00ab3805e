package main

import (
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/peers"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems/data"
)

// process races whole programs, from the file to the weights.
func (t *track) process() error {
	program, err := t.optbench(t.ctx)
	if err != nil {
		return err
	}
	return t.onSets(sparseSets, "l1", func(set string, task *bench.Task, target float64) error {
		file, model := task.Request.Data, filepath.Join(t.scratch, "model")
		solved := func(x []float64) bool {
			return len(x) == len(task.Start) && task.Instance.Model.Evaluate(x, nil) <= target
		}
		var output []byte
		solve := timed(ours, func() (err error) {
			cmd := exec.CommandContext(t.ctx, program, "solve", "--data", file, "--loss", "logistic", "--l1", "1", "--threads", "1", "--json")
			cmd.Env = append(cmd.Environ(), "GOMAXPROCS=1")
			output, err = run(cmd)
			return err
		})
		var answer struct{ X []float64 }
		if _, err := solve.run(); err != nil {
			return err
		}
		if err := json.Unmarshal(output, &answer); err != nil || !solved(answer.X) {
			return errors.Join(fmt.Errorf("optbench solve missed the optimum of %s", set), err)
		}

		train := func(e float64) error {
			_, err := run(exec.CommandContext(t.ctx, "liblinear-train", "-q", "-s", "6", "-c", "1", "-e", fmt.Sprint(e), file, model))
			return err
		}
		e, err := loosest(8, func(e float64) (bool, error) {
			if err := train(e); err != nil {
				return false, err
			}
			x, err := readModel(model)
			return solved(x), err
		})
		if err != nil {
			return err
		}
		liblinear, _ := peers.Lookup("liblinear", nil)
		info, _ := liblinear.Describe(t.ctx) // Without the library's headers the version is blank.
		t.notes.Solver(&results.Solver{Name: "liblinear-train on " + set, Version: fmt.Sprintf("%s -s 6 -c 1 -e %.3g", info.Version, e)})
		return t.race("Process", set, solve, timed("liblinear-train", func() error { return train(e) }))
	})
}

// loosest finds the greatest tolerance that suffices, to within a factor of 2^¼.
// It goes down by stride such rungs at a time, and then bisects.
func loosest(stride int, suffices func(tolerance float64) (bool, error)) (float64, error) {
	tolerance := func(rung int) float64 { return math.Exp2(-float64(rung) / 4) }
	low, high := 0, 0
	for high == 0 || high-low > 1 {
		rung := (low + high) / 2
		if high == 0 {
			rung = low + stride
		}
		switch ok, err := suffices(tolerance(rung)); {
		case err != nil:
			return 0, err
		case ok:
			high = rung
		case rung > 240:
			return 0, errors.New("no tolerance suffices")
		default:
			low = rung
		}
	}
	return tolerance(high), nil
}

// readModel returns the weights of a LIBLINEAR model, as those of the greater label.
func readModel(path string) ([]float64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	header, weights, _ := strings.Cut(string(text), "\nw\n")
	_, labels, _ := strings.Cut(header, "label ")
	var first, second float64
	if _, err := fmt.Sscan(labels, &first, &second); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var x []float64
	for field := range strings.FieldsSeq(weights) {
		w, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return nil, err
		}
		x = append(x, w*math.Copysign(1, first-second))
	}
	return x, nil
}

//go:embed read.py
var readScript string

// read races the readers of LIBSVM text, which must agree on the non-zeros.
func (t *track) read() error {
	python, err := t.startScript(readScript)
	if err != nil {
		return err
	}
	t.notes.Solver(&results.Solver{Name: "sklearn-read", Version: python.line()})

	err = t.onSets(sparseSets, "l1", func(set string, task *bench.Task, _ float64) error {
		file := task.Request.Data
		own := timed(ours, func() error {
			_, err := data.Read(file, "")
			return err
		})
		return t.race("Read", set, own, entrant{"sklearn-read", func() (seconds float64, err error) {
			var cells int
			err = python.ask(file, &seconds, &cells)
			if want := len(task.Instance.Model.A.Index); err == nil && cells != want {
				err = fmt.Errorf("it read %d non-zeros, and optbench %d", cells, want)
			}
			return seconds, err
		}})
	})
	return errors.Join(err, python.end())
}
