package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Revision is a commit of the current folder's git repository, copied into the
// cache. The repository's working tree and index stay as they are.
type Revision struct {
	// Root is the top of the working tree, and Tree that of the copy.
	Root, Tree string
	Commit     string
}

// Checkout finds or makes the copy of a commit.
func Checkout(ctx context.Context, ref string) (*Revision, error) {
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	r := new(Revision)
	if r.Root, err = git(ctx, "", nil, "rev-parse", "--show-toplevel"); err != nil {
		return nil, err
	}
	if r.Commit, err = git(ctx, r.Root, nil, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}"); err != nil {
		return nil, fmt.Errorf("this repository has no commit %q; a shallow clone may need git fetch", ref)
	}
	entry := filepath.Join(cache, "revisions", entryPrefix+r.Commit)
	r.Tree = filepath.Join(entry, "tree")
	// Unlike git archive, this keeps the files marked export-ignore.
	return r, ensure(entry, func(dir string) error {
		index := []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}
		if _, err := git(ctx, r.Root, index, "read-tree", "--no-sparse-checkout", r.Commit); err != nil {
			return err
		}
		_, err := git(ctx, r.Root, index, "checkout-index", "--all", "--prefix="+filepath.Join(dir, "tree")+"/")
		return err
	})
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// Path returns the place in the copy of a path in the working tree. It reports
// false for a path outside the repository.
func (r *Revision) Path(path string) (string, bool) {
	// Git's Root has no symbolic links, and a relative path starts from the real folder.
	here, _ := os.Getwd()
	if !filepath.IsAbs(path) {
		here, _ = filepath.EvalSymlinks(here)
		path = filepath.Join(here, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	inside, err := filepath.Rel(r.Root, path)
	return filepath.Join(r.Tree, inside), err == nil && filepath.IsLocal(inside)
}

// IsModule reports whether tree holds the sources of optbench itself.
func IsModule(tree string) bool {
	_, err := os.Stat(filepath.Join(tree, command, "main.go"))
	return err == nil
}

// BuildTree builds the optbench whose sources are in tree, with the settings of
// the running program, and returns its path in the cache.
func BuildTree(ctx context.Context, tree string) (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	flags, env := settings()
	key := sha256.Sum256(fmt.Appendln(nil, tree, flags, env))
	dir := filepath.Join(cache, "programs", fmt.Sprintf("%s%x", entryPrefix, key[:12]))
	if err := ensure(dir, func(string) error { return nil }); err != nil {
		return "", err
	}
	// The go command leaves the program alone if it is up to date.
	return programIn(dir), goBuild(ctx, tree, programIn(dir))
}
