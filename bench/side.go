package bench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/optbench/optbench/bench/results"
)

// side is one revision in a run: its view of the suite, its worker and its results.
type side struct {
	Options
	name   string
	suite  *Suite
	worker *worker
	// text is everything written through out, after what was resumed.
	text    bytes.Buffer
	out     *results.Writer
	resumed *results.File
	// entered holds the contestants that take part.
	entered map[string]reply
}

func newSide(name string, suite *Suite, w *worker, o Options) (*side, error) {
	s := &side{Options: o, name: name, suite: suite, worker: w, entered: map[string]reply{}}
	s.text.Write(o.Resume)
	if s.out = results.NewWriter(&s.text); o.Output != nil {
		s.out = results.NewWriter(io.MultiWriter(&s.text, o.Output))
	}
	var err error
	s.resumed, err = s.results()
	return s, err
}

func (s *side) results() (*results.File, error) {
	if err := s.out.Err(); err != nil {
		return nil, err
	}
	return results.Read(bytes.NewReader(s.text.Bytes()), s.name)
}

// enter describes and checks a contestant. One that crashes its check does not conform.
func (s *side) enter(ctx context.Context, choice Choice) error {
	r := request{Op: opDescribe, Choice: choice, Peers: s.suite.Peers}
	a, err := s.worker.exchange(ctx, r, setupLimit)
	if err != nil || s.SameBits && !a.Info.SameBits {
		return err
	}
	if earlier := s.resumed.Solver(choice.Name); earlier != nil {
		if earlier.Hash != a.Solver.Hash || earlier.Version != a.Solver.Version {
			return fmt.Errorf("cannot resume: the solver %s has changed", choice.Name)
		}
		s.entered[choice.Name] = a
		return nil
	}
	if r.Check = !s.SkipCheck && a.Info.Hash != ""; r.Check {
		if checked, err := s.worker.exchange(ctx, r, setupLimit); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			a.Solver.Conforms, a.Solver.Fault = new(false), err.Error()
		} else {
			a = checked
		}
	}
	s.entered[choice.Name] = a
	s.out.Solver(a.Solver)
	return nil
}

// open opens the suite's entry i, with the target of known if it is the same problem.
func (s *side) open(ctx context.Context, i int, known *results.Problem) (*results.Problem, error) {
	entry := s.suite.Entries[i]
	earlier := s.resumed.Problem(entry.Name)
	if earlier != nil {
		known = earlier
	}
	a, err := s.worker.open(ctx, request{Op: opOpen, Entry: &entry, Known: known, Memory: s.suite.Memory})
	if err != nil {
		return nil, entry.fault(err)
	}
	if earlier != nil && earlier.Hash != a.Problem.Hash {
		return nil, fmt.Errorf("cannot resume: the spec or data of problem %s has changed", entry.Name)
	}
	if a.Problem.Index = i; s.Counts {
		a.Problem.Setup = 0
	}
	s.out.Problem(a.Problem)
	return a.Problem, nil
}

// survey returns a contestant's rows for the open entry: one for each goal and seed.
func (s *side) survey(ctx context.Context, entry *Entry, choice Choice) ([]*timed, error) {
	who, ok := s.entered[choice.Name]
	if !ok {
		return nil, nil
	}
	seeds := []uint64{0}
	if who.Info.Stochastic {
		seeds = nil
		for seed := range uint64(s.suite.Seeds) {
			seeds = append(seeds, seed+1)
		}
	}
	var all []*timed
	for _, seed := range seeds {
		r := request{Op: opSurvey, Choice: choice, Peers: s.suite.Peers, Info: who.Info, Seed: seed}
		rows := slices.DeleteFunc(slices.Clone(s.resumed.Rows), func(row *results.Row) bool {
			return row.Problem != entry.Name || row.Solver != choice.Name || row.Seed != seed
		})
		if len(rows) < len(entry.Goals) {
			a := s.findRows(ctx, entry, r, who.Solver.Absent)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if len(a.Curve) > 0 && !s.Counts {
				s.out.Curve(&results.Curve{Problem: entry.Name, Solver: choice.Name, Seed: seed, Points: a.Curve})
			}
			for _, row := range a.Rows[len(rows):] {
				if row.Problem, row.Solver, row.Seed, row.Samples = entry.Name, choice.Name, seed, (results.Samples{}); s.Counts {
					row.Setup = nil
				}
				s.out.Row(row)
				rows = append(rows, row)
			}
		}
		for _, row := range rows {
			r.Op, r.Goal, r.Effort = opSample, row.Goal, row.Effort
			all = append(all, &timed{side: s, Row: row, entry: entry, request: r, opening: s.worker.opening})
		}
	}
	return all, s.out.Err()
}

func (s *side) findRows(ctx context.Context, entry *Entry, r request, absent string) reply {
	if absent != "" {
		return reply{Rows: verdicts(entry.Goals, results.Absent, absent)}
	}
	a, err := s.worker.ask(ctx, r, entry.Timeout)
	if err != nil {
		a.Rows = verdicts(entry.Goals, results.Failed, err.Error())
	}
	return a
}

// timed is a row, with what it takes to sample it.
type timed struct {
	*results.Row
	side    *side
	entry   *Entry
	request request
	opening *request
}

// sample takes and records one sample. It returns nil if the row fails instead, or ctx ends.
func (t *timed) sample(ctx context.Context, cpu *int) results.Sample {
	w, out := t.side.worker, t.side.out
	if t.request.CPU = cpu; w.opening != t.opening {
		w.opening, w.opened = t.opening, false
	}
	a, err := w.ask(ctx, t.request, maxBatches*(2*t.entry.Timeout+t.entry.SampleTime))
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		t.Status, t.Reason, t.Samples = results.Failed, err.Error(), results.Samples{}
		out.Row(t.Row)
		return nil
	}
	if t.side.Counts {
		delete(a.Sample, results.Time)
		a.Solves = 1
	}
	t.Samples.Add(a.Sample)
	out.Sample(t.Key, a.Solves, a.Sample)
	return a.Sample
}

// wanting reports whether the row should have another sample.
func (t *timed) wanting() bool {
	n, spent := len(t.Samples[results.Solved]), 0.0
	for _, seconds := range t.Samples[results.Time] {
		spent += seconds
	}
	return t.Status == results.OK && n < t.side.suite.Samples && (n < 3 || t.entry.Budget == 0 || spent < t.entry.Budget)
}
