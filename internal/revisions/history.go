package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/checkout"
	"github.com/optbench/optbench/bench/gate"
	"github.com/optbench/optbench/bench/gobench"
	"github.com/optbench/optbench/bench/history"
	"github.com/optbench/optbench/bench/results"
)

// measurer compares the commits of a history. Each way to do so comes with the
// settings that its results depend on.
type measurer struct {
	commits    []checkout.Commit
	thresholds []gate.Threshold
	space      *workspace
	progress   func(done, total int, doing string)
}

// recentCopies returns a function that gives what prepare makes of copies of two
// commits. Only the last few copies are kept, since a repository may be large.
func recentCopies[T any](m *measurer, prepare func(ctx context.Context, name string, r *checkout.Revision, scratch string) (T, error),
) func(context.Context, ...checkout.Commit) ([]T, error) {
	const kept = 6
	var recent []string
	made := map[string]T{}
	return func(ctx context.Context, commits ...checkout.Commit) (sides []T, err error) {
		for _, c := range commits {
			name, dir := c.Short(), m.space.path(c.Short())
			if recent = append(slices.DeleteFunc(recent, func(old string) bool { return old == name }), name); len(recent) > kept {
				delete(made, recent[0])
				_, recent = removeTree(m.space.path(recent[0])), recent[1:] // The workspace goes in the end.
			}
			side, ok := made[name]
			if !ok {
				m.progress(0, 1, "copying "+name)
				revision, err := checkout.Private(ctx, c.Hash, dir)
				if err == nil {
					side, err = prepare(ctx, name, revision, dir)
				}
				if err != nil {
					return nil, err
				}
			}
			made[name], sides = side, append(sides, side)
		}
		return sides, nil
	}
}

func (m *measurer) ofBenchmarks(flags *benchmarkFlags, packages []string) (history.Measure, any, error) {
	settings, err := flags.options(packages)
	copies := recentCopies(m, func(_ context.Context, name string, r *checkout.Revision, scratch string) (*gobench.Tree, error) {
		return gobench.AtRevision(name, r, scratch), nil
	})
	return func(ctx context.Context, older, newer checkout.Commit, rows []history.Row) (*gate.Report, error) {
		trees, err := copies(ctx, older, newer)
		if err != nil {
			return nil, err
		}
		o := settings
		if o.Thresholds, o.Progress = m.thresholds, m.progress; rows != nil {
			o.Only = map[string][]string{}
		}
		for _, row := range rows {
			o.Only[row.Package] = append(o.Only[row.Package], row.Name)
		}
		// What the two ends both lack is a slip. What two commits between them lack is not.
		o.MayLack = older != m.commits[0] || newer != m.commits[len(m.commits)-1]
		outcome, err := gobench.Compare(ctx, trees[0], trees[1], o)
		if err != nil {
			return nil, err
		}
		return outcome.Report, nil
	}, fmt.Sprintf("%#v", settings), err
}

func (m *measurer) ofSuite(ctx context.Context, f *runFlags) (history.Measure, any, error) {
	suite, lab, err := f.prepare(ctx)
	if err != nil {
		return nil, nil, err
	}
	copies := recentCopies(m, func(ctx context.Context, name string, r *checkout.Revision, scratch string) (bench.Base, error) {
		files := newBaseFiles(name, r, scratch)
		base, err := files.base(ctx, suite, f.suite, lab.Worker[0])
		if err == nil && files.unloadable != nil {
			err = &bench.BuildError{Side: name, Err: files.unloadable}
		}
		r.ShareEnvironments(ctx)
		return base, err
	})
	settings, err := json.Marshal([]any{suite, f.options.Counts, f.options.SameBits, dataStamps(suite)})
	return func(ctx context.Context, older, newer checkout.Commit, rows []history.Row) (*gate.Report, error) {
		bases, err := copies(ctx, older, newer)
		if err != nil {
			return nil, err
		}
		o := f.options
		o.Progress = m.progress
		return lab.Between(ctx, bases[0], bases[1], narrowed(*suite, rows), o, m.thresholds)
	}, string(settings), err
}

// narrowed returns a suite with only the problems of some rows, unless one is of no problem.
func narrowed(suite bench.Suite, rows []history.Row) *bench.Suite {
	of := func(e bench.Entry, row history.Row) bool { return results.OfProblem(row.Name, e.Name) }
	stray := func(row history.Row) bool {
		return !slices.ContainsFunc(suite.Entries, func(e bench.Entry) bool { return of(e, row) })
	}
	if rows != nil && !slices.ContainsFunc(rows, stray) {
		suite.Entries = slices.DeleteFunc(slices.Clone(suite.Entries), func(e bench.Entry) bool {
			return !slices.ContainsFunc(rows, func(row history.Row) bool { return of(e, row) })
		})
	}
	return &suite
}

// dataStamps tells apart the versions of a suite's data files, which come from the working tree.
func dataStamps(suite *bench.Suite) (stamps []string) {
	for _, path := range suite.Files(bench.DataFile) {
		if info, err := os.Stat(path); err == nil {
			stamps = append(stamps, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
		}
	}
	return stamps
}
