package checkout

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Snapshot copies the working tree at root to the folder tree: its tracked files
// as they now are, and the untracked ones that git does not ignore.
func Snapshot(ctx context.Context, root, tree string) error {
	if err := errors.Join(os.MkdirAll(tree, 0o755), copyWorking(ctx, root, tree)); err != nil {
		return err
	}
	return Revision{Root: root}.link(tree)
}

func copyWorking(ctx context.Context, root, tree string) error {
	names, err := files(ctx, root, "--cached", "--others")
	if err != nil {
		return err
	}
	for _, name := range names {
		from, to := filepath.Join(root, name), filepath.Join(tree, name)
		switch info, gone := os.Lstat(from); {
		case ctx.Err() != nil:
			return ctx.Err()
		case gone != nil:
		case !info.IsDir():
			err = copyFile(from, to, info)
		case exists(filepath.Join(from, ".git")):
			err = copyWorking(ctx, from, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ShareIgnored gives a copy what git ignores in the working tree, such as
// downloaded data, until undo is called. Small files are copied, and the rest linked.
func ShareIgnored(ctx context.Context, root, tree string) (undo func(), err error) {
	const small = 16 << 20
	var made []string
	names, err := files(ctx, root, "--others", "--ignored", "--directory")
	for _, name := range names {
		from, to := filepath.Join(root, name), filepath.Join(tree, name)
		info, gone := os.Lstat(from)
		if gone != nil || exists(to) || !exists(filepath.Dir(to)) {
			continue
		}
		// What cannot be shared is missed by the benchmark that needs it, which then fails.
		if made = append(made, to); info.IsDir() || info.Size() > small {
			_ = os.Symlink(from, to)
		} else {
			_ = copyFile(from, to, info)
		}
	}
	return func() {
		for _, path := range made {
			_ = os.Remove(path)
		}
	}, err
}

func files(ctx context.Context, root string, which ...string) ([]string, error) {
	listing, err := git(ctx, root, nil, append([]string{"ls-files", "-z", "--exclude-standard"}, which...)...)
	// A file with a merge conflict is listed once for each stage.
	return slices.Compact(strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })), err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// copyFile copies a regular file or a symbolic link, and passes over anything else.
func copyFile(from, to string, info fs.FileInfo) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := os.Readlink(from)
		return errors.Join(err, os.Symlink(target, to))
	} else if !info.Mode().IsRegular() {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
