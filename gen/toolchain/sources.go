package toolchain

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Unpack writes the module, less its tests, to the folder dir, where a replace
// directive can point. If dir is not empty, it must hold the same files already.
func Unpack(module fs.FS, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(entries) > 0 {
		return walk(module, func(path string, data []byte) error {
			if old, err := os.ReadFile(filepath.Join(dir, path)); err != nil || string(old) != string(data) {
				return fmt.Errorf("%s holds something other than this optbench's sources; remove it, or choose another folder", dir)
			}
			return nil
		})
	}
	return copyModule(module, dir)
}

func copyModule(module fs.FS, dir string) error {
	return walk(module, func(path string, data []byte) error {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o644)
	})
}

func digest(module fs.FS) (string, error) {
	h := sha256.New()
	err := walk(module, func(path string, data []byte) error {
		fmt.Fprintln(h, path, len(data))
		h.Write(data)
		return nil
	})
	return fmt.Sprintf("%x", h.Sum(nil)[:12]), err
}

// walk visits the module's files, less its tests.
func walk(module fs.FS, visit func(path string, data []byte) error) error {
	return fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		data, err := fs.ReadFile(module, path)
		if err != nil {
			return err
		}
		return visit(path, data)
	})
}
