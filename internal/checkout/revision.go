// Package checkout copies a git revision for the gate, and finds its version of a file.
package checkout

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Revision is a commit of the current folder's git repository, copied
// with its submodules. The repository's working tree and index stay as they are.
type Revision struct {
	// Root is the top of the working tree, and Tree that of the copy.
	Root, Tree string
	Commit     string
	// Unfetched lists the submodules, from the top, whose commit is not at hand.
	Unfetched []string
}

// part is a commit to copy to a folder of the tree, from the repository that gitDir holds.
type part struct{ folder, gitDir, commit string }

// Cache returns the folder of a kind and a key, which fill makes unless it exists.
type Cache func(kind string, fill func(dir string) error, key ...any) (string, error)

// Root returns the top of the working tree that holds the current folder.
func Root(ctx context.Context) (string, error) {
	root, err := git(ctx, "", nil, "rev-parse", "--show-toplevel")
	return filepath.Clean(root), err
}

func commitOf(ctx context.Context, ref string) (string, error) {
	commit, err := git(ctx, "", nil, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("this repository has no commit %q; a shallow clone may need git fetch", ref))
	}
	return commit, nil
}

// Open finds or makes the copy of a commit in the cache. Others share it, so nothing should write there.
func Open(ctx context.Context, ref string, cached Cache) (*Revision, error) {
	r, parts, err := find(ctx, ref)
	if err != nil {
		return nil, err
	}
	environments := r.environments(ctx)
	entry, err := cached("revisions", func(dir string) error {
		err := r.copyTo(ctx, dir, parts)
		r.share(environments)
		return err
	}, r.Root, parts, environments)
	if err == nil {
		r.Tree, err = filepath.EvalSymlinks(filepath.Join(entry, "tree"))
	}
	return r, err
}

// Private makes a copy of a commit in the folder dir, in which to build. It has no environments yet.
func Private(ctx context.Context, ref, dir string) (*Revision, error) {
	r, parts, err := find(ctx, ref)
	if err != nil {
		return nil, err
	}
	return r, r.copyTo(ctx, dir, parts)
}

func find(ctx context.Context, ref string) (r *Revision, parts []part, err error) {
	r = new(Revision)
	if r.Root, err = Root(ctx); err != nil {
		return nil, nil, err
	}
	if r.Commit, err = commitOf(ctx, ref); err != nil {
		return nil, nil, err
	}
	gitDir, err := git(ctx, r.Root, nil, "rev-parse", "--absolute-git-dir")
	if err == nil {
		parts, err = r.withSubmodules(ctx, part{".", gitDir, r.Commit})
	}
	return r, parts, cmp.Or(ctx.Err(), err)
}

func (r *Revision) copyTo(ctx context.Context, dir string, parts []part) error {
	r.Tree = filepath.Join(dir, "tree")
	for i, c := range parts {
		if err := c.copyTo(ctx, r.Tree, filepath.Join(dir, fmt.Sprint("index", i))); err != nil {
			return err
		}
	}
	return r.link(r.Tree)
}

// copyTo, unlike git archive, keeps the files marked export-ignore.
func (c part) copyTo(ctx context.Context, tree, index string) error {
	dir := filepath.Join(tree, c.folder)
	env := []string{"GIT_DIR=" + c.gitDir, "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + index}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if _, err := git(ctx, dir, env, "read-tree", "--no-sparse-checkout", "--no-recurse-submodules", c.commit); err != nil {
		return err
	}
	_, err := git(ctx, dir, env, "checkout-index", "--all")
	return err
}

// withSubmodules returns c, and then its submodules at any depth.
func (r *Revision) withSubmodules(ctx context.Context, c part) ([]part, error) {
	in := func(gitDir string) []string { return []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + r.Root} }
	listing, err := git(ctx, r.Root, in(c.gitDir), "ls-tree", "-r", "-z", c.commit)
	all := []part{c}
	for entry := range strings.SplitSeq(listing, "\x00") {
		link, ok := strings.CutPrefix(entry, "160000 commit ")
		if !ok {
			continue
		}
		commit, path, _ := strings.Cut(link, "\t")
		folder, found := filepath.Join(c.folder, path), []part(nil)
		// One that has been moved or removed leaves its repository under modules.
		for _, gitDir := range []string{filepath.Join(r.Root, folder, ".git"), filepath.Join(c.gitDir, "modules", path)} {
			if sub, err := r.withSubmodules(ctx, part{folder, gitDir, commit}); err == nil {
				found = sub
				break
			}
		}
		if all = append(all, found...); found == nil {
			r.Unfetched = append(r.Unfetched, folder)
		}
	}
	return all, err
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error())))
	}
	return strings.TrimRight(string(out), "\r\n"), nil
}
