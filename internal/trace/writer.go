package trace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// Traced is a solver of Spec that writes its trace, one Write for each line.
type Traced struct {
	solvers.Solver
	Spec *spec.Solver
	To   io.Writer
	// Attempt, when set, goes in the first line.
	Attempt *Attempt
}

// Solve implements solvers.Solver.
func (t Traced) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	if t.Spec.Driver == solvers.RowsDriver && p.Batches != nil {
		return solvers.Result{}, errors.New("a stochastic solver's trace has one score for each row, so it cannot record a loss with one for each class; trace it on another loss")
	}
	recorder, observe := NewRecorder(t.Spec, p, false), s.Observer
	var line []byte
	var before *Record
	record := func(it *solvers.Iterate) error {
		rec := recorder.Record(it)
		rec.Attempt, t.Attempt = t.Attempt, nil
		rec.markUnchanged(before)
		line, before = rec.Append(line[:0]), rec
		_, err := t.To.Write(line)
		return err
	}
	s.Observer, s.NextStage = record, record
	if observe != nil {
		s.Observer = func(it *solvers.Iterate) error { return errors.Join(record(it), observe(it)) }
	}
	return t.Solver.Solve(ctx, recorder.Problem, start, s)
}

// Attempts writes the solves of one problem to one trace.
type Attempts struct {
	To    io.Writer
	mu    sync.Mutex
	first *Attempt
	err   error
}

// Wrap returns the next solver, traced. name is that of its spec.
func (a *Attempts) Wrap(solver solvers.Solver, name string, set map[string]any) solvers.Solver {
	a.mu.Lock()
	defer a.mu.Unlock()
	s, err := spec.LoadSolver(name)
	if err != nil {
		a.err = err
		return solver
	}
	return Traced{Solver: solver, Spec: s, To: attemptWriter{a, &Attempt{name, set}}, Attempt: &Attempt{s.Name, set}}
}

// attemptWriter writes the lines of one attempt.
type attemptWriter struct {
	*Attempts
	attempt *Attempt
}

func (w attemptWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.first = cmp.Or(w.first, w.attempt)
	return w.To.Write(line)
}

// First returns what Wrap was told of the first attempt that wrote a line, or nil.
func (a *Attempts) First() *Attempt {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.first
}

// Close ends the trace at a whole line, even if a solver that was given up on is still at work.
func (a *Attempts) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.To = io.Discard
	return a.err
}

// Append appends the record's line to b. JSON has no NaN or infinity: a probe
// with one is left out, and elsewhere it becomes null, which a Reader refuses.
func (r *Record) Append(b []byte) []byte {
	b = r.open(b)
	if r.Restarted {
		b = append(b, `,"restarted":true`...)
	}
	if r.Stage != nil {
		stage, _ := json.Marshal(stage{r.Stage, r.Anew}) // whole numbers always have a JSON form
		b = append(append(b, `,"stage":`...), stage...)
	}
	if r.Penalty != nil {
		penalty, _ := json.Marshal(r.Penalty) // and finite numbers
		b = append(append(b, `,"penalty":`...), penalty...)
	}
	if r.Attempt != nil {
		attempt, _ := json.Marshal(r.Attempt) // so do parameters
		b = append(append(b, `,"attempt":`...), attempt...)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Extra)) {
		if slices.Contains(r.Unchanged, name) {
			b = append(b, `,"`+name+`":`+same...)
		} else {
			b = appendField(append(b, ','), name, r.Extra[name])
		}
	}
	if probes := slices.DeleteFunc(slices.Clone(r.Probes), func(p Point) bool { return !p.Finite() }); len(probes) > 0 {
		b = append(b, `,"probes":[`...)
		for _, p := range probes {
			b = append(p.open(b), "},"...)
		}
		b[len(b)-1] = ']'
	}
	return append(b, "}\n"...)
}

// Finite reports whether the point holds no NaN or infinity.
func (p Point) Finite() bool {
	return fmath.Finite(p.F) && fmath.AllFinite(p.X) && fmath.AllFinite(p.G)
}

// open appends the point as an object without its closing brace.
func (p Point) open(b []byte) []byte {
	b = appendField(append(b, '{'), "x", p.X)
	b = appendNumber(append(b, `,"f":`...), p.F)
	if p.G != nil {
		b = appendField(append(b, ','), "g", p.G)
	}
	return b
}

func appendField(b []byte, name string, values []float64) []byte {
	quoted, _ := json.Marshal(name) // a string always has a JSON form
	b = append(append(b, quoted...), ":["...)
	for i, v := range values {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendNumber(b, v)
	}
	return append(b, ']')
}

func appendNumber(b []byte, v float64) []byte {
	if !fmath.Finite(v) {
		return append(b, "null"...)
	}
	return strconv.AppendFloat(b, v, 'g', -1, 64)
}

// LineBytes estimates the longest line of a trace, with the buffers in which it grows.
func LineBytes(p *solvers.Problem, traits solvers.Traits, n float64) float64 {
	const bytesPerNumber = 64
	numbers := 3 * n
	switch {
	case p.Mixture != nil:
		numbers = n + float64(len(p.Mixture.Data.Dense)+2*len(p.Mixture.Data.Index))
	case traits.Driver == solvers.RowsDriver && p.Rows != nil:
		numbers += float64(len(p.Rows.A.Dense) + 2*len(p.Rows.A.Index) + 3*p.Rows.A.Rows)
	case traits.Residuals && !traits.Equation:
		numbers += (n + 1) * float64(p.Residuals.Count)
	case traits.SecondOrder() || traits.Equation:
		numbers += n * n
	}
	return bytesPerNumber * numbers
}
