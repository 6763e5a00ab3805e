package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// writeOutput streams a file of the given kind to path, which appears whole or
// not at all. An existing file is replaced only if it is empty or ours
// recognises its first bytes, so a slip of the hand cannot destroy other work.
// Nor is one that a run is writing, and earlier results are kept beside it.
// A device or a pipe is written directly.
func writeOutput(path, kind string, ours func(head []byte) bool, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	mode := fs.FileMode(0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return writeTo(path, os.O_WRONLY, mode, write)
	default:
		if err := refuseForeign(path, kind, ours); err != nil {
			return err
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	pending := filepath.Join(filepath.Dir(path), ".optbench-"+rand.Text())
	defer os.Remove(pending)
	err = writeTo(pending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, write)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == pending {
		failure.Path = path
	}
	if err != nil {
		return err
	}
	held, err := claim(path, kind, ours)
	if err != nil {
		return err
	}
	if _, err = held.keepResults(); err == nil {
		err = held.replace(pending)
	}
	return errors.Join(err, held.release())
}

func refuseForeign(path, kind string, ours func(head []byte) bool) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 4096))
	if err == nil && len(head) > 0 && !ours(head) {
		return fmt.Errorf("%s exists and is not %s that optbench wrote; remove it, or choose another name", path, kind)
	}
	return err
}

func writeTo(path string, flag int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flag, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.Close()
}
