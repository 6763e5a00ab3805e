package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/results"
)

const resultsKind = "a results file"

func defaultOutput(shard bench.Shard) string {
	if shard.Count > 1 {
		return fmt.Sprintf("optbench-%d-of-%d.txt", shard.Index, shard.Count)
	}
	return "optbench.txt"
}

// resultsFile is appended to as a run goes. It is opened by the first write, so
// a run that is refused leaves an earlier file as it was.
type resultsFile struct {
	path string
	// keep is the length of what is resumed. Without that, an earlier run is
	// replaced, or moved aside if it is unfinished.
	keep       int64
	unfinished bool
	file       *os.File
}

// examine refuses a file that is not ours. To resume, it returns the file's whole lines.
func (r *resultsFile) examine(resume bool) ([]byte, error) {
	info, err := os.Stat(r.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, nil
	}
	if err := refuseForeign(r.path, resultsKind, results.Recognise); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(r.path)
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	if !bytes.Contains(text, []byte("\n# run ")) {
		return nil, err
	}
	if resume {
		r.keep = int64(len(text))
		return text, err
	}
	r.unfinished = bytes.Contains(text, []byte("\n# row ")) && !bytes.Contains(text, []byte("\n# end "))
	return nil, err
}

func (r *resultsFile) Write(b []byte) (int, error) {
	if r.file == nil {
		if err := r.open(); err != nil {
			return 0, err
		}
	}
	return r.file.Write(b)
}

func (r *resultsFile) open() (err error) {
	flag := os.O_TRUNC
	if r.keep > 0 {
		flag, err = os.O_APPEND, os.Truncate(r.path, r.keep)
	}
	if aside := r.path + ".unfinished"; r.unfinished {
		if err = refuseForeign(aside, resultsKind, results.Recognise); err == nil || errors.Is(err, fs.ErrNotExist) {
			fmt.Fprintf(os.Stderr, "optbench: moving the unfinished run in %s to %s\n", r.path, aside)
			err = os.Rename(r.path, aside)
		}
	}
	if err == nil {
		r.file, err = os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	}
	return err
}

func (r *resultsFile) Close() error {
	if file := r.file; file != nil {
		r.file = nil
		return file.Close()
	}
	return nil
}
