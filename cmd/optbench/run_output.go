package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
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

func isDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// resultsFile is appended to as a run goes. An earlier run in it stays until
// this one has a result, is then copied aside, and comes back if this one fails.
type resultsFile struct {
	*claimed
	// name says where this run's results are.
	name string
	// resumed holds the whole lines of the run that is continued.
	resumed []byte
	// waiting holds what is written until the file is taken over.
	waiting []byte
	// occupied says that the file holds another run, and aside where that has gone.
	occupied, begun bool
	aside           string
}

func openResults(path string, resume bool) (*resultsFile, error) {
	if isDevice(path) {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return &resultsFile{claimed: &claimed{file: file}, name: path, begun: true}, err
	}
	held, err := claim(path, resultsKind, results.Recognise)
	if err != nil {
		return nil, err
	}
	text, err := held.content()
	if err != nil {
		return nil, errors.Join(err, held.release())
	}
	r := &resultsFile{claimed: held, name: path}
	if whole := text[:bytes.LastIndexByte(text, '\n')+1]; resume && bytes.Contains(whole, []byte("\n# run ")) {
		r.resumed = whole
	} else {
		r.occupied = holdsResults(text)
	}
	return r, nil
}

func (r *resultsFile) Write(b []byte) (int, error) {
	if r.begun {
		return r.file.Write(b)
	}
	if r.waiting = append(r.waiting, b...); r.occupied && !holdsResults(r.waiting) {
		return len(b), nil
	}
	var err error
	if r.occupied {
		if r.aside, err = r.keepResults(); err != nil {
			return 0, err
		}
	}
	r.begun = true
	if err = r.file.Truncate(int64(len(r.resumed))); err == nil {
		if _, err = r.file.Seek(0, io.SeekEnd); err == nil {
			_, err = r.file.Write(r.waiting)
		}
	}
	return len(b), err
}

// finish releases the file. After a failure other than Ctrl-C, the earlier run takes its place again.
func (r *resultsFile) finish(ctx context.Context, failure error) error {
	if failure == nil || ctx.Err() != nil || r.aside == "" {
		return r.release()
	}
	// If the disk is full, the run that failed is the one to lose.
	name, err := r.keepResults()
	if name != "" {
		r.name = name
	}
	fmt.Fprintf(os.Stderr, "optbench: this run failed, so %s has its earlier results again\n", r.path)
	return errors.Join(err, r.replace(r.aside), r.release())
}
