package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/optbench/optbench/bench/results"

	"github.com/optbench/optbench/internal/filelock"
)

// claimed is an output file that no other optbench can write until it is
// released. The lock ends with the process, however that ends.
type claimed struct {
	file *os.File
	// path has no links. created says that the file was made only to be locked.
	path    string
	created bool
}

// claim locks a file that is new, empty or ours.
func claim(path, kind string, ours func(head []byte) bool) (*claimed, error) {
	for {
		_, absent := os.Stat(path)
		created := absent != nil
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		if !filelock.Try(file) {
			file.Close()
			return nil, fmt.Errorf("%s is being written by another optbench; wait for it, or choose another name with -o", path)
		}
		// The last holder may have replaced or removed the file before it let go.
		locked, err := file.Stat()
		if named, gone := os.Stat(path); err == nil && (gone != nil || !os.SameFile(locked, named)) {
			file.Close()
			continue
		}
		c := &claimed{file: file, created: created}
		var linkErr error
		c.path, linkErr = filepath.EvalSymlinks(path)
		if err := errors.Join(err, linkErr, refuseForeign(path, kind, ours)); err != nil {
			file.Close()
			return nil, err
		}
		return c, nil
	}
}

func (c *claimed) content() ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(c.file, 0, math.MaxInt64))
}

// holdsResults reports whether text is a results file with anything worth keeping.
func holdsResults(text []byte) bool {
	return results.Recognise(text) && (bytes.Contains(text, []byte("\n# row ")) || bytes.Contains(text, []byte("\n# end ")) ||
		bytes.Contains(text, []byte(" ns/op")))
}

// keepResults copies any results in the file to the first free name of
// FILE.previous, FILE.previous.2 and so on, or of FILE.unfinished, and returns that.
func (c *claimed) keepResults() (string, error) {
	head := make([]byte, 64)
	if n, _ := c.file.ReadAt(head, 0); !results.Recognise(head[:n]) {
		return "", nil
	}
	text, err := c.content()
	info, statErr := c.file.Stat()
	if err := errors.Join(err, statErr); err != nil || !holdsResults(text) {
		return "", err
	}
	stem := c.path + ".previous"
	if bytes.Count(text, []byte("\n# end ")) < bytes.Count(text, []byte("\n# run ")) {
		stem = c.path + ".unfinished"
	}
	for name, n := stem, 2; ; name, n = fmt.Sprintf("%s.%d", stem, n), n+1 {
		kept, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = kept.Write(text)
		if err := errors.Join(err, kept.Sync(), kept.Close()); err != nil {
			return "", errors.Join(err, os.Remove(name))
		}
		fmt.Fprintf(os.Stderr, "optbench: keeping the results that were in %s as %s\n", c.path, name)
		return name, nil
	}
}

// replace puts another file in this one's place.
func (c *claimed) replace(with string) error {
	if !filelock.Supported { // Nor can an open file be replaced there.
		c.file.Close()
	}
	err := os.Rename(with, c.path)
	c.created = c.created && err != nil
	return err
}

// release unlocks the file, and removes it if it was made for nothing.
func (c *claimed) release() error {
	if info, err := c.file.Stat(); err == nil && c.created && info.Size() == 0 {
		_ = os.Remove(c.path) // An empty file does no harm.
	}
	if err := c.file.Close(); !errors.Is(err, fs.ErrClosed) {
		return err
	}
	return nil
}
