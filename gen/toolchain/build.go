// Package toolchain rebuilds optbench with more generated code, so that a
// user's spec runs just as a shipped one does. It keeps what it builds in the
// user's cache folder, or in $OPTBENCH_CACHE, and many processes may share that.
package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/optbench/optbench/gen"
)

const command = "cmd/optbench"

// Build returns the path of the module's cmd/optbench, built with the additions
// and with the settings of the running program. Unless the program is in the
// cache, it calls compiling first.
func Build(ctx context.Context, module fs.FS, additions []Addition, compiling func()) (string, error) {
	version, err := digest(module)
	if err != nil {
		return "", err
	}
	flags, env := settings()
	byPackage := map[string]Addition{}
	for _, a := range additions {
		byPackage[a.pkg] = a
	}
	entry, err := Cached("programs", func(dir string) error {
		compiling()
		var files []gen.File
		for _, a := range byPackage {
			generated, err := a.files()
			if err != nil {
				return err
			}
			files = append(files, generated...)
		}
		tree, err := Cached("sources", func(dir string) error { return copyModule(module, dir) }, version)
		if err != nil {
			return err
		}
		return compile(ctx, tree, files, programIn(dir))
	}, version, runtime.Version(), flags, env, slices.Sorted(maps.Keys(byPackage)))
	return programIn(entry), err
}

// IsModule reports whether tree holds the sources of optbench itself.
func IsModule(tree string) bool {
	_, err := os.Stat(filepath.Join(tree, command, "main.go"))
	return err == nil
}

// BuildTree builds the optbench whose sources are in tree, with the settings of
// the running program, and returns its path in the cache.
func BuildTree(ctx context.Context, tree string) (string, error) {
	flags, env := settings()
	dir, err := Cached("programs", nil, tree, flags, env)
	if err != nil {
		return "", err
	}
	// The go command leaves the program alone if it is up to date.
	return programIn(dir), goBuild(ctx, tree, programIn(dir))
}

// compile lays files over tree, whose own stay as they are. As the
// tree's path is stable, Go's own cache spares it most of each later build.
func compile(ctx context.Context, tree string, files []gen.File, output string) error {
	scratch := filepath.Join(filepath.Dir(output), "generated")
	defer os.RemoveAll(scratch)
	overlay, err := writeOverlay(scratch, tree, files)
	if err != nil {
		return err
	}
	return goBuild(ctx, tree, output, "-overlay", overlay)
}

// goBuild builds the command in tree, with the settings of the running program.
func goBuild(ctx context.Context, tree, output string, more ...string) error {
	tool, err := exec.LookPath("go")
	if err != nil {
		return errors.New("compiling a spec needs the Go toolchain, and no go is on the PATH; install it from https://go.dev/dl")
	}
	flags, env := settings()
	args := slices.Concat([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", output}, flags, more, []string{"./" + command})
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir = tree
	cmd.Env = append(cmd.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("go build in %s: %w\n%s", tree, err, bytes.TrimSpace(out)))
	}
	return nil
}

// programIn returns the path of the program in a folder of the cache.
func programIn(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "optbench.exe")
	}
	return filepath.Join(dir, "optbench")
}

// writeOverlay writes files to dir, and returns the path of a go build overlay that places them in tree.
func writeOverlay(dir, tree string, files []gen.File) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	replace := map[string]string{}
	for i, f := range files {
		place, path := filepath.Join(tree, f.Name), filepath.Join(dir, fmt.Sprint(i, "-", filepath.Base(f.Name)))
		replace[place] = path
		// The assembler runs in its package's folder, so that must exist.
		if err := errors.Join(os.MkdirAll(filepath.Dir(place), 0o755), os.WriteFile(path, f.Data, 0o644)); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, data, 0o644)
}

// settings returns the flags and environment that build code as the running program's was built.
func settings() (flags, env []string) {
	// GOFLAGS needs a value, since an empty one would yield to the user's "go env -w".
	env = []string{"GOFLAGS=-mod=readonly", "GOWORK=off", "GO111MODULE=on", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return flags, env
	}
	for _, s := range info.Settings {
		switch s.Key {
		case "-tags", "-trimpath", "-gcflags", "-asmflags":
			flags = append(flags, s.Key+"="+s.Value)
		case "GOAMD64", "GOARM64", "GOEXPERIMENT":
			env = append(env, s.Key+"="+s.Value)
		}
	}
	return flags, env
}
