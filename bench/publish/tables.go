package main

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems/data"
)

// tableKind is a way to write normal deviates times scale. The first few columns may be categories.
type tableKind struct {
	name, format, separator, end string
	scale                        float64
	columns                      int
	levels                       []int
}

var tableKinds = []tableKind{
	{"short", "%.4f", ",", "\n", 1, 50, nil},
	{"17-digits", "%v", ",", "\n", 1, 50, nil},
	{"integers", "%.0f", ",", "\n", 300, 50, nil},
	{"quoted", `"%.4f"`, ",", "\n", 1, 25, nil},
	{"categories", "%.2f", ",", "\n", 50, 9, []int{3, 20, 1000}},
	{"wide", "%.6f", ",", "\n", 1, 5000, nil},
	{"narrow", "%.3f", ",", "\n", 100, 4, nil},
	{"exponents", "%.6e", ",", "\n", 1, 20, nil},
	{"numpy", "%.18e", " ", "\n", 1, 20, nil},
	{"tabs", "%.6g", "\t", "\n", 1000, 12, nil},
	{"decimal-commas", "%.2f", ";", "\r\n", 500, 15, nil},
	{"one-category", "%.15g", ",", "\n", 1, 12, []int{5}},
}

func (k tableKind) write(path string, size int) error {
	r, cells := rand.New(rand.NewPCG(1, 33)), make([]string, k.columns)
	for i := range cells {
		cells[i] = fmt.Sprint("v", i)
	}
	var text []byte
	for len(text) < size {
		line := strings.Join(cells, k.separator) + k.end
		if k.separator == ";" {
			line = strings.ReplaceAll(line, ".", ",")
		}
		text = append(text, line...)
		for i := range cells {
			if i < len(k.levels) {
				cells[i] = fmt.Sprint("level", r.IntN(k.levels[i]))
			} else {
				cells[i] = fmt.Sprintf(k.format, k.scale*r.NormFloat64())
			}
		}
	}
	return os.WriteFile(path, text, 0o666)
}

//go:embed tables.py
var tablesScript string

// tables races the readers of 100 MB of CSV, which must agree on the rows and the last number.
func (t *track) tables() error {
	python, err := t.startScript(tablesScript)
	if err != nil {
		return err
	}
	t.notes.Solver(&results.Solver{Name: "pandas", Version: python.line()})

	file, size := filepath.Join(t.scratch, "table.csv"), 100_000_000
	if t.quick {
		size /= 10
	}
	race := func(kind tableKind) error {
		var responses []float64
		read := func() error {
			set, err := data.Selection{Intercept: true}.Read(file, "")
			if err == nil {
				responses = set.B
			}
			return err
		}
		if err := errors.Join(kind.write(file, size), read()); err != nil {
			return err
		}
		return t.race("ReadTable", kind.name, timed(ours, read), entrant{"pandas", func() (seconds float64, err error) {
			var rows int
			var last float64
			err = python.ask(kind.separator+file, &seconds, &rows, &last)
			// pandas does not round correctly by default.
			if want := responses[len(responses)-1]; err == nil && (rows != len(responses) || math.Abs(last-want) > 1e-12*math.Abs(want)) {
				err = fmt.Errorf("it read %d rows that end in %v, and optbench %d that end in %v", rows, last, len(responses), want)
			}
			return seconds, err
		}})
	}
	for i := 0; i < len(tableKinds) && err == nil; i++ {
		err = race(tableKinds[i])
	}
	return errors.Join(err, python.end())
}
