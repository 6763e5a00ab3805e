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

const workingTree = "the working tree"

// against runs the suite in the working tree and in the base revision. In
// optbench's own repository that is two builds of the program; in any other,
// two versions of the spec files.
func (f *runFlags) against(ctx context.Context, lab *bench.Lab, suite *bench.Suite) (_ *gate.Report, err error) {
	thresholds, err := f.verdict.parse()
	if err != nil {
		return nil, err
	}
	space, err := openWorkspace(ctx)
	if err != nil {
		return nil, err
	}
	defer space.close()
	revision, err := checkout.Open(ctx, f.base, toolchain.Cached)
	if err != nil {
		return nil, err
	}
	// A build writes to its tree, and so needs one that no other run shares.
	if suite.WithSolversOf(cmp.Or(formerSuite(revision, f.suite), suite)).Built() != nil {
		if revision, err = checkout.Private(ctx, revision.Commit, space.path("base")); err != nil {
			return nil, err
		}
	}
	f.options.Progress(0, 1, "building both revisions")
	// The base goes first, so that whatever the builds install elsewhere is the working tree's in the end.
	files, head := newBaseFiles(f.base, revision, space.dir), lab.Worker[0]
	base, err := files.base(ctx, suite, f.suite, head)
	if err == nil {
		err = suite.BuildPeers(ctx, workingTree)
	}
	if err == nil && files.rebuilt {
		head, err = toolchain.BuildTree(ctx, revision.Root)
	}
	if err != nil {
		return nil, err
	}
	revision.ShareEnvironments(ctx)
	lab.Worker = workerCommand(head, specsOf(suite))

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

// base builds what the revision needs to run a suite, which is from the file at path.
// Outside optbench's own repository its worker is the program self.
func (b *baseFiles) base(ctx context.Context, suite *bench.Suite, path, self string) (base bench.Base, err error) {
	base = bench.Base{Name: b.name, Suite: formerSuite(b.Revision, path), Root: b.Root, Tree: b.Tree}
	baseSuite := suite.WithSolversOf(cmp.Or(base.Suite, suite))
	b.used = definesSolver(suite, base.Suite != nil) || definesSolver(baseSuite, base.Suite != nil)
	var named specs
	if base.Files, named = b.all(ctx, baseSuite); !b.rebuilt && !b.used {
		return base, fmt.Errorf("nothing in this run comes from the repository at %s; name its specs with --solver, --problem or --suite", b.Root)
	}
	if b.rebuilt {
		if self, err = toolchain.BuildTree(ctx, b.Tree); err != nil {
			return base, cmp.Or[error](ctx.Err(), &bench.BuildError{Side: b.name, Err: err})
		}
	}
	base.Worker = workerCommand(self, named)
	return base, base.BuildPeers(ctx, suite)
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
