package checkout

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
)

// Snapshot copies the working tree: its tracked files as they now are, and the
// untracked ones that git does not ignore.
func (w *Workspace) Snapshot(ctx context.Context, name string) (*Revision, error) {
	r := w.place(name)
	if err := os.MkdirAll(r.Tree, 0o755); err != nil {
		return nil, err
	}
	if err := r.copyWorking(ctx, w.Repository); err != nil {
		return nil, err
	}
	head, err := w.commitOf(ctx, "HEAD")
	return r, cmp.Or(err, r.link(), r.addGit(ctx, head))
}

func (r *Revision) copyWorking(ctx context.Context, from *Repository) error {
	names, err := from.files(ctx, "--cached", "--others")
	if err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(from.Root, name)
		to, _ := r.Path(path)
		info, gone := os.Lstat(path)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case gone != nil || r.workspace.leavesOut(path) || r.throughLink(to):
		case !info.IsDir():
			err = copyFile(path, to, info)
		case from.nested(name) != nil:
			err = r.copyWorking(ctx, from.nested(name))
		default:
			err = os.MkdirAll(to, 0o755)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// throughLink reports whether the way to a place in the copy is by a link or a file, and so may lead out of it.
func (r *Revision) throughLink(path string) bool {
	for dir := filepath.Dir(path); len(dir) > len(r.Tree); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}
