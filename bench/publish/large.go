package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/spec"
)

// footprint is what one process spent on one synthetic set.
type footprint struct {
	// Iteration and Plain are in seconds: for an iteration of a solver, and for a
	// plain loop that multiplies by the matrix and its transpose.
	Iteration, Plain float64
	// Peak is the resident bytes, and Allowance three times the matrix plus the solver's stated state.
	Peak, Allowance float64
}

// large measures a set and a tenth of it, each in a fresh process.
func (t *track) large() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	full := 1_000_000
	if t.quick {
		full /= 10
	}
	measure := func(rows int, solver string) (f footprint, err error) {
		cmd := exec.CommandContext(t.ctx, self, "footprint", strconv.Itoa(rows), solver)
		cmd.Env = append(cmd.Environ(), "GOMAXPROCS=1")
		out, err := run(cmd)
		if err == nil {
			err = json.Unmarshal(out, &f)
		}
		instance := fmt.Sprintf("%s-%d", solver, rows)
		t.record("Peak", instance, ours, f.Peak, "B")
		if rows == full {
			t.record("Peak", instance, "allowance", f.Allowance, "B")
		}
		return f, err
	}
	for round := range min(t.rounds, 6) {
		var at [2]footprint
		for _, i := range []int{round % 2, 1 - round%2} {
			rows := []int{full / 10, full}[i]
			if at[i], err = measure(rows, "owlqn"); err != nil {
				return err
			}
			t.record("Large", strconv.Itoa(rows), ours, 1e9*at[i].Iteration, "ns/op")
			t.record("Large", strconv.Itoa(rows), "plain-loop", 1e9*at[i].Plain, "ns/op")
		}
		t.record("Growth", "time", ours, at[1].Iteration/at[0].Iteration, "factor")
		t.record("Growth", "time", "plain-loop", at[1].Plain/at[0].Plain, "factor")
		t.record("Growth", "time", "work", 10, "factor")
		t.record("Growth", "memory", ours, at[1].Peak/at[0].Peak, "factor")
		t.record("Growth", "memory", "work", 10, "factor")
	}
	_, err = measure(full, "default")
	return err
}

func largeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "footprint ROWS SOLVER", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			rows, err := strconv.Atoi(args[0])
			if err != nil {
				return err
			}
			f, err := measureFootprint(cmd.Context(), rows, args[1])
			if err != nil {
				return err
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(f)
		},
	}
}

func measureFootprint(ctx context.Context, n int, name string) (f footprint, err error) {
	in, err := problems.Open(sparse(n, n))
	if err != nil {
		return f, err
	}
	// The default solver changes its working set as it goes, so it runs for longer.
	const first, last = 2, memory + 2
	settings := solvers.Settings{MaxIter: last, Threads: 1, Seed: 1}
	if name == "default" {
		name, settings.MaxIter, settings.Tol = in.DefaultSolver(), 50, accuracy
	}
	algorithm, err := registry.Solver(name)
	if err != nil {
		return f, err
	}
	solver, err := algorithm.New(nil)
	if err != nil {
		return f, err
	}
	var at []time.Time
	settings.Observer = func(*solvers.Iterate) error { at = append(at, time.Now()); return nil }
	result, err := solver.Solve(ctx, in.Problem, in.Start, settings)
	if err != nil {
		return f, err
	} else if len(at) <= last {
		return f, fmt.Errorf("%s ended after %d iterations: %s", name, result.Iterations, result.Status)
	}
	a := in.Model.A
	f.Iteration = at[last].Sub(at[first]).Seconds() / (last - first)
	if f.Peak, err = peakMemory(); err != nil {
		return f, err
	}
	vectors, err := statedVectors(name)
	f.Allowance = float64(3*(8*len(a.Start)+4*len(a.Index)+8*len(a.Value)) + vectors*8*n)
	f.Plain = plainLoop(a)
	return f, err
}

// statedVectors is the state that "optbench explain" gives for a solver with a history, at its defaults.
func statedVectors(name string) (int, error) {
	s, err := spec.LoadSolver(name)
	if err != nil {
		return 0, err
	}
	values, err := solvers.Resolve(s.Params, nil)
	if err != nil {
		return 0, err
	}
	stated, err := gen.Explain(s)
	return stated.Vectors + stated.EntryVectors*int(values[s.History.Keep]), err
}

// peakMemory asks Linux. The figure that wait gives would include the parent's peak.
func peakMemory() (float64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	return 1024 * kibibytes, err
}

// plainLoop returns the median time of three products AᵀAx. Its work is exactly
// the non-zeros, so any faster growth is the caches' doing.
func plainLoop(a *solvers.Matrix) float64 {
	x, g := slices.Repeat([]float64{1}, a.Cols), make([]float64, a.Cols)
	var times [3]float64
	for i := range times {
		began := time.Now()
		for j := range a.Rows {
			z, columns, values := 0.0, a.Index[a.Start[j]:a.Start[j+1]], a.Value[a.Start[j]:a.Start[j+1]]
			for k, column := range columns {
				z += values[k] * x[column]
			}
			for k, column := range columns {
				g[column] += values[k] * z
			}
		}
		times[i] = time.Since(began).Seconds()
	}
	slices.Sort(times[:])
	return times[1]
}
