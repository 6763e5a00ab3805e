// This program is an optbench peer. Put your solver in solve.
package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const takesL1, takesBounds = false, false

type task struct {
	// Objective returns f(x), without the L1 term, and writes its gradient to g.
	Objective     func(x, g []float64) float64 `json:"-"`
	MaxIterations int                          `json:"max_iterations"`
	// If Own is set, stop by your solver's default test. Otherwise turn that test off.
	Own bool
	// The L1 term is L1 times the sum of the absolute values of the first Penalised coordinates.
	L1        float64
	Penalised int
	// Lower and Upper are nil, or infinite where there is no bound.
	Lower, Upper []float64
	// Set holds the parameters from --set, or from the suite.
	Set map[string]any
}

// solve takes x from the start to the last iterate. converged is the solver's own claim.
func solve(t task, x []float64) (iterations int, converged bool) {
	// An example: steepest descent with backtracking.
	g, trial, gNew := slices.Clone(x), slices.Clone(x), slices.Clone(x)
	squares := func(v []float64) (sum float64) {
		for _, element := range v {
			sum += element * element
		}
		return sum
	}
	f := t.Objective(x, g)
	gain := math.Sqrt(squares(g))
	for k := range t.MaxIterations {
		slope, fNew := squares(g), math.NaN()
		if t.Own && slope < 1e-14 {
			return k, f-f == 0
		}
		for gain *= 2; !(fNew < f-1e-4*gain && math.Abs(fNew)+squares(gNew) < math.Inf(1)); fNew = t.Objective(trial, gNew) {
			gain /= 2
			for i := range x {
				trial[i] = x[i] - gain/slope*g[i]
			}
			if slices.Equal(trial, x) || slices.ContainsFunc(trial, math.IsNaN) {
				return k, false
			}
		}
		f, g, gNew = fNew, gNew, g
		copy(x, trial)
	}
	return t.MaxIterations, false
}

// The rest speaks the peer protocol, and needs no change.

var in, out = json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)

func main() {
	// What the solver prints goes to standard error.
	os.Stdout = os.Stderr
	check(out.Encode(map[string]any{"type": "hello", "protocol": 1, "control": "capped", "reusable": true, "bounds": takesBounds}))
	var problem task
	for {
		var message struct {
			Type    string
			Bounded bool
			task
		}
		switch {
		case in.Decode(&message) != nil:
			return
		case message.Type == "solve":
			problem.MaxIterations, problem.Own = message.MaxIterations, message.Own
			answer(problem)
		case message.L1 > 0 && !takesL1:
			check(out.Encode(map[string]any{"type": "refused", "reason": "it takes no L1 term"}))
		default:
			if problem = message.task; message.Bounded {
				problem.Lower, problem.Upper = load("lower"), load("upper")
			}
			check(out.Encode(map[string]any{"type": "ready"}))
		}
	}
}

func answer(t task) {
	x, calls, waited := load("start"), 0, time.Duration(0)
	t.Objective = func(x, g []float64) float64 {
		began := time.Now()
		save(x)
		check(errors.Join(out.Encode(map[string]any{"type": "evaluate"}), in.Decode(new(any))))
		fg := load("fg")
		copy(g, fg[1:])
		calls, waited = calls+1, waited+time.Since(began)
		return fg[0]
	}
	began := time.Now()
	iterations, converged := solve(t, x)
	took := time.Since(began)
	save(x)
	check(out.Encode(map[string]any{
		"type": "done", "iterations": iterations, "converged": converged, "evaluations": calls,
		"seconds": took.Seconds(), "objective_seconds": waited.Seconds(),
	}))
}

func load(name string) []float64 {
	raw, err := os.ReadFile(filepath.Join(os.Getenv("OPTBENCH_ARRAYS"), name))
	check(err)
	values := make([]float64, len(raw)/8)
	_, err = binary.Decode(raw, binary.LittleEndian, values)
	check(err)
	return values
}

// save does not truncate the file, which would cost more than most evaluations.
func save(x []float64) {
	file, err := os.OpenFile(filepath.Join(os.Getenv("OPTBENCH_ARRAYS"), "x"), os.O_WRONLY|os.O_CREATE, 0o600)
	check(err)
	check(errors.Join(binary.Write(file, binary.LittleEndian, x), file.Close()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
