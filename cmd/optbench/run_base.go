package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/gate"
	"github.com/optbench/optbench/gen/toolchain"
)

// against runs the suite in the working tree and in the base revision. In
// optbench's own repository that is two builds of the program; in any other,
// two versions of the spec files.
func (f *runFlags) against(ctx context.Context, lab *bench.Lab, suite *bench.Suite) (*gate.Report, error) {
	thresholds, err := f.verdict.parse()
	if err != nil {
		return nil, err
	}
	revision, err := toolchain.Checkout(ctx, f.base)
	if err != nil {
		return nil, err
	}
	// Both sides read the same data. A solver that the base lacks is new.
	differs := false
	move := func(kind bench.FileKind, path string) string {
		moved, inside := revision.Path(path)
		if !inside || kind == bench.DataFile || kind != bench.SolverFile && missing(moved) {
			return path
		}
		differs = true
		return moved
	}
	baseSpecs := specsOf(suite.WithFiles(move))
	baseSpecs.solvers = slices.DeleteFunc(baseSpecs.solvers, missing)

	head, old := lab.Worker[0], lab.Worker[0]
	if toolchain.IsModule(revision.Root) {
		f.options.Progress(0, 1, "building both revisions")
		if head, err = toolchain.BuildTree(ctx, revision.Root); err != nil {
			return nil, err
		}
		if old, err = toolchain.BuildTree(ctx, revision.Tree); err != nil {
			return nil, err
		}
	} else if !differs {
		return nil, fmt.Errorf("nothing in this run comes from the repository at %s; name its specs with --solver, --problem or --suite", revision.Root)
	}
	lab.Worker = workerCommand(head, specsOf(suite))
	base := bench.Base{Name: f.base, Worker: workerCommand(old, baseSpecs), Move: move}

	headOut, baseOut := &resultsFile{path: f.output}, &resultsFile{path: f.output + ".base"}
	if f.output != "" {
		for _, out := range []*resultsFile{headOut, baseOut} {
			if _, err := out.examine(false); err != nil {
				return nil, err
			}
		}
		f.options.Output, base.Output = headOut, baseOut
	}
	report, err := lab.Against(ctx, base, suite, f.options, thresholds)
	return report, errors.Join(err, headOut.Close(), baseOut.Close())
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

func workerCommand(program string, named specs) []string {
	command := []string{program, "worker"}
	add := func(flag string, paths []string) {
		for _, path := range paths {
			command = append(command, "--"+flag+"="+path)
		}
	}
	add("solver", named.solvers)
	add("problem", named.problems)
	add("loss", named.losses)
	return command
}
