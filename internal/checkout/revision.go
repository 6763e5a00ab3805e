package checkout

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Revision is a private copy of a commit with its submodules, or of the working tree.
type Revision struct {
	*Repository
	// Tree is the top of the copy, and Scratch a folder outside it for what is built.
	Tree, Scratch string
	// Commit is empty in a copy of the working tree.
	Commit string
	// Unfetched lists the submodules whose commit is not at hand, and Pointers the Git LFS
	// files whose content is not. Both hold only what the working tree has, as paths from the top.
	Unfetched, Pointers []string

	workspace *Workspace
}

// part is a commit to copy to a folder of the tree, from the repository that gitDir holds.
type part struct{ folder, gitDir, commit string }

// Checkout copies a commit as git would check it out here. So a sparse checkout
// applies, and a submodule that the working tree leaves empty stays empty.
func (w *Workspace) Checkout(ctx context.Context, commit, name string) (*Revision, error) {
	r := w.place(name)
	r.Commit = commit
	parts, err := r.withSubmodules(ctx, part{".", r.gitDir, commit})
	if err != nil {
		return nil, err
	}
	for i, p := range parts {
		if err := p.copyTo(ctx, r.Tree, filepath.Join(r.Scratch, fmt.Sprint("index", i))); err != nil {
			return nil, err
		}
		if err := r.restoreLargeFiles(ctx, p); err != nil {
			return nil, err
		}
	}
	return r, cmp.Or(r.link(), r.addGit(ctx, commit), ctx.Err())
}

// copyTo, unlike git archive, keeps the files marked export-ignore.
func (p part) copyTo(ctx context.Context, tree, index string) error {
	dir := filepath.Join(tree, p.folder)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	env := []string{"GIT_DIR=" + p.gitDir, "GIT_WORK_TREE=" + dir, "GIT_INDEX_FILE=" + index, "GIT_LFS_SKIP_SMUDGE=1"}
	_, err := git(ctx, dir, env, "read-tree", "-u", "--reset", "--no-recurse-submodules", p.commit)
	return err
}

// withSubmodules returns p, and then its submodules at any depth.
func (r *Revision) withSubmodules(ctx context.Context, p part) ([]part, error) {
	listing, err := git(ctx, r.Root, []string{"GIT_DIR=" + p.gitDir, "GIT_WORK_TREE=" + r.Root}, "ls-tree", "-r", "-z", p.commit)
	all := []part{p}
	for _, entry := range entries(listing) {
		link, ok := strings.CutPrefix(entry, "160000 commit ")
		if !ok {
			continue
		}
		commit, path, _ := strings.Cut(link, "\t")
		folder, found := filepath.Join(p.folder, path), []part(nil)
		if r.leftEmpty(ctx, folder) {
			continue
		}
		// One that has been moved or removed leaves its repository under modules.
		for _, gitDir := range []string{filepath.Join(r.Root, folder, ".git"), filepath.Join(p.gitDir, "modules", path)} {
			if sub, err := r.withSubmodules(ctx, part{folder, gitDir, commit}); err == nil {
				found = sub
				break
			}
		}
		if found == nil {
			r.Unfetched = append(r.Unfetched, folder)
		}
		all = append(all, found...)
	}
	return all, err
}

// leftEmpty reports whether the working tree has a submodule there that is not checked out.
func (r *Revision) leftEmpty(ctx context.Context, folder string) bool {
	if content, err := os.ReadDir(filepath.Join(r.Root, folder)); err == nil {
		return len(content) == 0
	}
	// Outside a sparse checkout it has no folder.
	tracked, _ := r.files(ctx, "--cached", "--", ":(literal)"+filepath.ToSlash(folder))
	return len(tracked) > 0
}

// addGit makes the copy a repository that borrows the objects and tags of the real one.
// Builds and benchmarks may then ask git for the top or the version, and change nothing of the user's.
func (r *Revision) addGit(ctx context.Context, commit string) error {
	format, _ := r.git(ctx, "rev-parse", "--show-object-format")
	if _, err := git(ctx, r.Tree, []string{"GIT_DEFAULT_HASH=" + format, "GIT_DEFAULT_REF_FORMAT=files"}, "init", "--quiet", "--template="); err != nil {
		return err
	}
	tags, _ := r.git(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
	shallow, _ := os.ReadFile(r.gitPath(ctx, "shallow"))
	for name, text := range map[string]string{
		"objects/info/alternates": r.gitPath(ctx, "objects"), "HEAD": commit, "packed-refs": tags, "shallow": strings.TrimSpace(string(shallow)),
	} {
		if text == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(r.Tree, ".git", name), []byte(text+"\n"), 0o644); err != nil {
			return err
		}
	}
	_, _ = git(ctx, r.Tree, nil, "read-tree", commit) // A partial clone may lack trees, and few builds need an index.
	return nil
}
