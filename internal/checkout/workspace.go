package main

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/optbench/optbench/bench/checkout"
	"github.com/optbench/optbench/gen/toolchain"
)

// workspace is an empty folder of the cache, for one command's copies and builds.
// Its path is the same from run to run, so Go's build cache serves. Its lock
// ends with the process, and whatever a killed one left is removed by the next.
type workspace struct {
	// root is the top of the working tree.
	root, dir string
	lock      *os.File
}

func openWorkspace(ctx context.Context) (*workspace, error) {
	root, err := checkout.Root(ctx)
	if err != nil {
		return nil, err
	}
	slot := 0
	if !locking {
		slot = os.Getpid()
	}
	for ; ; slot++ {
		entry, err := toolchain.Cached("workspaces", nil, root, slot)
		if err == nil {
			entry, err = filepath.EvalSymlinks(entry)
		}
		if err != nil {
			return nil, err
		}
		w := &workspace{root: root, dir: filepath.Join(entry, "work")}
		if w.lock, err = os.OpenFile(filepath.Join(entry, "lock"), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
			return nil, err
		}
		if tryLock(w.lock) && removeTree(w.dir) == nil {
			return w, os.Mkdir(w.dir, 0o755)
		}
		w.lock.Close()
	}
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) close() {
	_ = removeTree(w.dir) // The next run tries again.
	w.lock.Close()
}

// removeTree also removes the read-only folders that a build may make, such as a Go module cache.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o755)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
