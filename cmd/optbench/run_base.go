package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/checkout"
	"github.com/optbench/optbench/bench/gate"
	"github.com/optbench/optbench/gen/toolchain"
	"github.com/optbench/optbench/spec"
)

// against runs the suite in the working tree and in the base revision. In
// optbench's own repository that is two builds of the program; in any other,
// two versions of the spec files.
func (f *runFlags) against(ctx context.Context, lab *bench.Lab, suite *bench.Suite) (_ *gate.Report, err error) {
	thresholds, err := f.verdict.parse()
	if err != nil {
		return nil, err
	}
	revision, err := checkout.Open(ctx, f.base, toolchain.Cached)
	if err != nil {
		return nil, err
	}
	files := &baseFiles{Revision: revision, name: f.base, rebuilt: toolchain.IsModule(revision.Root)}
	if files.scratch, err = os.MkdirTemp("", "optbench-base-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(files.scratch)
	base, baseSuite := bench.Base{Name: f.base, Suite: formerSuite(revision, f.suite), Root: revision.Root, Tree: revision.Tree}, suite
	if base.Suite != nil {
		baseSuite = suite.WithSolversOf(base.Suite)
	}
	files.used = definesSolver(suite, base.Suite != nil) || definesSolver(baseSuite, base.Suite != nil)
	versions, baseSpecs := files.all(ctx, baseSuite)

	head, old := lab.Worker[0], lab.Worker[0]
	if files.rebuilt {
		f.options.Progress(0, 1, "building both revisions")
		if head, err = toolchain.BuildTree(ctx, revision.Root); err != nil {
			return nil, err
		}
		if old, err = toolchain.BuildTree(ctx, revision.Tree); err != nil {
			return nil, err
		}
	} else if !files.used {
		return nil, fmt.Errorf("nothing in this run comes from the repository at %s; name its specs with --solver, --problem or --suite", revision.Root)
	}
	lab.Worker = workerCommand(head, specsOf(suite))
	base.Worker, base.Files = workerCommand(old, baseSpecs), versions

	for _, output := range []struct {
		path   string
		writer *io.Writer
	}{{f.output, &f.options.Output}, {f.output + ".base", &base.Output}} {
		if f.output == "" || output.path != f.output && isDevice(f.output) {
			break
		}
		out, openErr := openResults(output.path, false)
		if openErr != nil {
			return nil, openErr
		}
		defer func() { err = errors.Join(err, out.finish(ctx, err)) }()
		*output.writer = out
	}
	return lab.Against(ctx, base, suite, f.options, thresholds)
}

// definesSolver reports whether a suite runs a peer that it declares or, if the
// revision has the suite too, a solver that it gives a file, parameters or a name.
func definesSolver(suite *bench.Suite, versioned bool) bool {
	choices := slices.Clone(suite.Solvers)
	for _, e := range suite.Entries {
		choices = append(choices, e.Solvers...)
	}
	return slices.ContainsFunc(choices, func(c bench.Choice) bool {
		declared := slices.ContainsFunc(suite.Peers, func(p bench.Peer) bool { return p.Name == cmp.Or(c.Solver, c.Name) })
		return declared || versioned && (c.Set != nil || spec.IsPath(c.Solver) || c.Solver != "" && c.Solver != c.Name)
	})
}

// formerSuite returns the revision's version of a suite file, or nil if it has none that loads.
func formerSuite(revision *checkout.Revision, path string) *bench.Suite {
	resolved, _ := revision.Resolve(path)
	copied, inside := revision.Path(resolved)
	text, readErr := os.ReadFile(copied)
	former, err := bench.ParseSuite(path, text)
	if !spec.IsPath(path) || !inside || readErr != nil || err != nil {
		return nil
	}
	return former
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
