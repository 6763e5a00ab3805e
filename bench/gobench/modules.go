package gobench

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// relocateModules makes the paths in a copy's go.mod and go.work files mean what
// they would in the working tree: one that leaves the repository still arrives,
// and none leads to the working tree's code. workFile is the working tree's
// GOWORK, and the result is the copy's, or "" to leave it to the go command.
func (t *Tree) relocateModules(workFile string) (string, error) {
	err := filepath.WalkDir(t.sources.Tree, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || entry.Name() != "go.mod" && entry.Name() != "go.work" {
			return err
		}
		name, _ := filepath.Rel(t.sources.Tree, filepath.Dir(path))
		return t.relocate(path, path, filepath.Join(t.sources.Root, name))
	})
	if err != nil || workFile == "" || workFile == "off" {
		return "", err
	}
	if copied := t.place(workFile); t.holds(copied) && isFile(copied) {
		return copied, nil
	}
	// The file is not in git, so the revision gets the working tree's.
	moved := filepath.Join(t.scratch, "go.work")
	if sums, err := os.ReadFile(workFile + ".sum"); err == nil {
		_ = os.WriteFile(moved+".sum", sums, 0o644) // The go command can find them again.
	}
	return moved, t.relocate(workFile, moved, filepath.Dir(workFile))
}

func (t *Tree) holds(path string) bool {
	rest, err := filepath.Rel(t.sources.Tree, path)
	return err == nil && filepath.IsLocal(rest)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// relocate writes to another place a file whose paths are relative to the folder origin.
func (t *Tree) relocate(from, to, origin string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	moved := func(path string) (string, bool) {
		if filepath.IsAbs(path) {
			return t.place(path), true
		}
		// A path that still holds stays as it is, since vendor/modules.txt repeats it.
		place := t.place(filepath.Join(origin, path))
		return place, place != filepath.Join(filepath.Dir(to), path)
	}
	replace := func(all []*modfile.Replace, add func(oldPath, oldVersion, newPath, newVersion string) error) {
		for _, r := range slices.Clone(all) {
			if place, changed := moved(r.New.Path); changed && modfile.IsDirectoryPath(r.New.Path) {
				_ = add(r.Old.Path, r.Old.Version, place, "") // It never fails.
			}
		}
	}
	// A file that cannot be parsed is left for the go command to judge, if it reads it at all.
	if mod, err := modfile.Parse(from, text, nil); err == nil && filepath.Base(from) == "go.mod" {
		replace(mod.Replace, mod.AddReplace)
		text = modfile.Format(mod.Syntax)
	} else if work, err := modfile.ParseWork(from, text, nil); err == nil {
		replace(work.Replace, work.AddReplace)
		for _, use := range slices.Clone(work.Use) {
			if place, changed := moved(use.Path); changed {
				if _ = work.DropUse(use.Path); isFile(filepath.Join(place, "go.mod")) {
					work.AddNewUse(place, "")
				}
			}
		}
		work.Cleanup()
		text = modfile.Format(work.Syntax)
	}
	return os.WriteFile(to, text, 0o644)
}
