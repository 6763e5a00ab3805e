package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/gate"
	"github.com/optbench/optbench/gen/toolchain"
)

// against runs the suite in the working tree and in the base revision. In
// optbench's own repository that is two builds of the program; in any other,
// two versions of the spec files.
func (f *runFlags) against(ctx context.Context, lab *bench.Lab, suite *bench.Suite) (_ *gate.Report, err error) {
	thresholds, err := f.verdict.parse()
	if err != nil {
		return nil, err
	}
	revision, err := toolchain.Checkout(ctx, f.base)
	if err != nil {
		return nil, err
	}
	files := &baseFiles{Revision: revision, name: f.base, rebuilt: toolchain.IsModule(revision.Root)}
	if files.scratch, err = os.MkdirTemp("", "optbench-base-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(files.scratch)
	files.readSuite(f.suite, suite)
	versions, baseSpecs := files.all(ctx, suite)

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
	base := bench.Base{Name: f.base, Worker: workerCommand(old, baseSpecs), Files: versions, Root: revision.Root, Tree: revision.Tree}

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

// readSuite notes which file each solver's name stood for in the revision's own suite file.
func (b *baseFiles) readSuite(path string, suite *bench.Suite) {
	resolved, _ := b.Resolve(path)
	copied, inside := b.Path(resolved)
	old, err := bench.LoadSuite(copied)
	if !inside || err != nil {
		return
	}
	b.earlier = map[string]string{}
	for name, file := range old.SolverFiles() {
		if within, err := filepath.Rel(b.Tree, file); err == nil && filepath.IsLocal(within) {
			file = filepath.Join(b.Root, within)
		}
		b.earlier[suite.SolverFiles()[name]] = file
	}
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
