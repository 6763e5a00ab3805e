package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// pathPoint is the answer for one L1 weight. Its Result has no vectors: x is the values at some coordinates, and 0 elsewhere.
type pathPoint struct {
	solvers.Result
	l1          float64
	coordinates []int
	values      []float64
}

// settlePath checks the flags that go with --path, or cannot.
func (c *solveCommand) settlePath(given func(flag string) bool) error {
	switch {
	case !given("path") && given("plot"):
		return errors.New("--plot draws a path, so it goes with --path")
	case !given("path"):
		return nil
	case c.request.Path == 0:
		return errors.New("--path must be at least 2")
	}
	for _, flag := range []string{"start", "starts", "target", "optimum", "trace"} {
		if given(flag) {
			return fmt.Errorf("--%s is for one solve, so it cannot go with --path", flag)
		}
	}
	if given("plot") {
		return checkPlotFile(c.plot)
	}
	return nil
}

func (a *answer) solvePath(ctx context.Context, solver solvers.Solver, settings solvers.Settings) (err error) {
	bar := newProgress(len(a.instance.Path.L1))
	defer func() { _ = bar.Finish() }()
	a.Result, err = a.instance.Path.Solve(ctx, solver, settings, func(l1 float64, r solvers.Result) error {
		point := pathPoint{Result: r, l1: l1}
		point.X, point.G = nil, nil
		for i, v := range r.X {
			if v != 0 {
				point.coordinates, point.values = append(point.coordinates, i), append(point.values, v)
			}
		}
		a.path = append(a.path, point)
		bar.Describe(fmt.Sprintf("l1 = %.4g, %d non-zeros", l1, len(point.values)))
		_ = bar.Add(1) // A bar that cannot be drawn is no reason to stop.
		return nil
	})
	a.judgePath()
	return err
}

// failedPoints lists their places in the path.
func (a *answer) failedPoints() (failed []int) {
	for k, point := range a.path {
		if !point.Status.Success() {
			failed = append(failed, k)
		}
	}
	return failed
}

// judgePath lets a path succeed only if all its penalties do.
func (a *answer) judgePath() {
	if failed := a.failedPoints(); failed != nil && a.Status.Success() {
		a.Status = a.path[failed[0]].Status
	}
}

// pathReason explains a failure of any penalty, or is empty.
func (a *answer) pathReason() string {
	failed := a.failedPoints()
	switch {
	case failed == nil:
		return ""
	case a.Status == solvers.Cancelled:
		return fmt.Sprintf("the path was interrupted at penalty %d of %d", len(a.path), len(a.instance.Path.L1))
	}
	first := a.path[failed[0]]
	return fmt.Sprintf("%d of the %d penalties did not converge; the first, l1 = %.10g, ended as %s. Solve for it without --path to see why",
		len(failed), len(a.path), first.l1, first.Status)
}

// printPath shows a short path whole, and evenly spaced points of a long one, with its first failure.
func (a *answer) printPath(w io.Writer) {
	const mostShown = 12
	if a.path == nil {
		return
	}
	shown, count := a.failedPoints(), min(len(a.path), mostShown)
	shown = shown[:min(len(shown), 1)]
	for k := range count {
		shown = append(shown, k*(len(a.path)-1)/max(count-1, 1))
	}
	shown = slices.Compact(slices.Sorted(slices.Values(shown)))
	fmt.Fprintln(w, "step\tl1\tf\tnonzeros\titerations\tstatus")
	for _, k := range shown {
		p := a.path[k]
		fmt.Fprintf(w, "%d\t%.6g\t%.10g\t%d\t%d\t%s\n", k+1, p.l1, p.F, len(p.values), p.Iterations, p.Status)
	}
	if len(shown) < len(a.path) {
		fmt.Fprintf(w, "These are %d of the %d penalties; --json prints all.\n", len(shown), len(a.path))
	}
	fmt.Fprintf(w, "\nAt l1 = %.6g:\n", a.path[len(a.path)-1].l1)
}

// writePath adds the field "path" to the JSON.
func (a *answer) writePath(w *bufio.Writer) {
	if a.path == nil {
		return
	}
	fmt.Fprint(w, `,"path":[`)
	for k, p := range a.path {
		fmt.Fprintf(w, `%s{"l1":%s,"f":%s,"status":%q,"measure":%s,"iterations":%d,"nonzeros":%d,"places":[`, comma(k),
			jsonNumber(p.l1).append(nil), jsonNumber(p.F).append(nil), p.Status, jsonNumber(p.Measure).append(nil), p.Iterations, len(p.values))
		for q, i := range p.coordinates {
			fmt.Fprint(w, comma(q), layout{a.instance}.place(i))
		}
		fmt.Fprint(w, "]")
		writeNumbers(w, "values", slices.Values(p.values))
		fmt.Fprint(w, "}")
	}
	fmt.Fprint(w, "]")
}
