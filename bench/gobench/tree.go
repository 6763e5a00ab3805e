package gobench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/checkout"
	"github.com/optbench/optbench/bench/internal/host"
)

// Tree is one side's sources. It keeps the test programs that it builds, so it
// can serve several comparisons that agree in Packages and Tags.
type Tree struct {
	name string
	// sources.Tree is where programs are built, and runs the copy in which they run.
	sources *checkout.Revision
	runs    string
	scratch string

	flags, env []string
	listed     bool
	packages   []*goPackage
	// absent holds the go command's complaint about each pattern that names nothing.
	absent map[string]string
}

// AtRevision returns the Tree of a private copy. It writes to that, and to the folder scratch.
func AtRevision(name string, private *checkout.Revision, scratch string) *Tree {
	return &Tree{name: name, sources: private, runs: private.Tree, scratch: scratch}
}

// Working returns the working tree at root. Its programs are built from the files
// in place, and run in a copy, so that it writes only to the folder scratch.
func Working(root, scratch string) *Tree {
	return &Tree{name: "working tree", sources: &checkout.Revision{Root: root, Tree: root}, runs: filepath.Join(scratch, "tree"), scratch: scratch}
}

func (t *Tree) working() bool { return t.sources.Tree == t.sources.Root }

// here returns the place of the current folder among the sources.
func (t *Tree) here() string { return t.place(".") }

func (t *Tree) place(path string) string {
	resolved, _ := t.sources.Resolve(path)
	copied, _ := t.sources.Path(resolved)
	return copied
}

// configure chooses the go command's flags and environment.
func (t *Tree) configure(ctx context.Context, tags string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("building benchmarks needs the Go toolchain, and no go is on the PATH; install it from https://go.dev/dl")
	}
	temporary := filepath.Join(t.scratch, "tmp") // A go command that is killed leaves its files.
	if err := os.MkdirAll(temporary, 0o755); err != nil {
		return err
	}
	// Stamping a build runs git status, which rewrites the index.
	t.flags, t.env = []string{"-buildvcs=false"}, []string{"GOTMPDIR=" + temporary}
	if tags != "" {
		t.flags = append(t.flags, "-tags="+tags)
	}
	settings, err := t.goCommand(ctx, "", "env", "GOFLAGS", "GOWORK")
	if err != nil {
		return cmp.Or(ctx.Err(), errors.New(errors.Unwrap(err).Error()))
	}
	flags, workFile, _ := strings.Cut(string(settings), "\n")
	if strings.Contains(flags, "-mod=mod") { // That may rewrite go.mod.
		t.flags = append(t.flags, "-mod=readonly")
	}
	if t.working() {
		return nil
	}
	if workFile, err = t.relocateModules(strings.TrimSpace(workFile)); workFile != "" {
		t.env = append(t.env, "GOWORK="+workFile)
	}
	return err
}

// goCommand returns what the go command prints, or else a bench.BuildError.
func (t *Tree) goCommand(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), t.env...)
	if err := host.Run(cmd); err != nil {
		message := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(stdout.String()), err.Error())
		return nil, cmp.Or[error](ctx.Err(), &bench.BuildError{Side: t.name, Err: errors.New(message)})
	}
	return stdout.Bytes(), nil
}

// build makes the test program of p, unless it has one.
func (t *Tree) build(ctx context.Context, p *goPackage) error {
	if p.program != "" {
		return nil
	}
	// Windows needs the extension, and no other system minds it.
	program := filepath.Join(t.scratch, fmt.Sprint(slices.Index(t.packages, p), ".test.exe"))
	_, err := t.goCommand(ctx, t.here(), slices.Concat([]string{"test", "-c", "-vet=off", "-o", program}, t.flags, []string{p.target()})...)
	if err == nil {
		p.program = program
	}
	return err
}

// furnish readies the folders in which the programs run. It follows the builds,
// since what git ignores may be code that was generated from the working tree.
func (t *Tree) furnish(ctx context.Context) (undo func(), err error) {
	if _, missing := os.Stat(t.runs); missing != nil {
		if err := checkout.Snapshot(ctx, t.sources.Root, t.runs); err != nil {
			return nil, err
		}
	}
	return checkout.ShareIgnored(ctx, t.sources.Root, t.runs)
}

// folder returns where the program of p runs.
func (t *Tree) folder(p *goPackage) string {
	dir, _ := filepath.EvalSymlinks(p.Dir)
	folder, _ := (&checkout.Revision{Root: t.sources.Tree, Tree: t.runs}).Path(dir)
	return folder
}
