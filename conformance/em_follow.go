package conformance

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

const (
	emValues = "objective"
	// emClear is how many tolerances a step must span to count as evidence.
	emClear = 1000
	// emMaxCells bounds the rows times the squared columns of a trace's data, which the interpreter holds.
	emMaxCells = 1 << 26
)

// emFollower judges the iterates of an EM solver. Each step starts from the solver's own last iterate.
type emFollower struct {
	*emModel
	report  *Report
	problem string
	// steps and properties say which layers to judge. Their results go under as, if it is set.
	steps, properties bool
	as                *Result

	last      *emPoint
	iteration int
}

func followEM(s *spec.Solver, values solvers.Values, report *Report) follower {
	f := &emFollower{report: report, steps: true, properties: true}
	return func(rec *trace.Record) error {
		if f.emModel == nil {
			rows, err := readEMRows(rec, s)
			if err != nil {
				return err
			}
			f.emModel = newEMModel(s, values, rows)
		}
		if len(rec.X)%f.size != 0 {
			return rec.Errorf("x has %d numbers, but on %d columns each component of %s has %d with its weight; does it need a --set?",
				len(rec.X), len(f.rows[0]), s.Name, f.size)
		}
		f.follow(rec)
		return nil
	}
}

// readEMRows returns the data in a first record as dense rows.
func readEMRows(rec *trace.Record, s *spec.Solver) ([][]float64, error) {
	width, cells, missing := rec.Extra["width"], rec.Extra["cells"], rec.Extra["missing"]
	if len(width) != 1 || width[0] < 1 || !indicesBelow(width, math.MaxInt32) || cells == nil {
		return nil, rec.Errorf(`the first line of a mixture's trace needs the data: the number of columns in "width", and finite numbers in "cells"`)
	}
	t, err := readCells(rec, int(width[0]))
	switch {
	case err != nil:
		return nil, err
	case !indicesBelow(missing, len(cells)):
		return nil, rec.Errorf(`"missing" must number the cells from 0 to %d`, len(cells)-1)
	case len(missing) > 0 && !s.Latent:
		return nil, rec.Errorf("the data has missing cells, which %s cannot handle", s.Name)
	}
	size := float64(t.rows) * width[0]
	if slices.ContainsFunc(s.State, func(v spec.Variable) bool { return v.Shape == formula.Matrix }) {
		size *= width[0]
	}
	if t.rows == 0 || size > emMaxCells {
		return nil, rec.Errorf("data of %d rows and %d columns cannot be interpreted; record a small problem", t.rows, t.cols)
	}
	for _, i := range missing {
		cells[int(i)] = math.NaN()
	}
	rows := make([][]float64, t.rows)
	for j := range rows {
		rows[j] = make([]float64, t.cols)
		t.each(j, func(i int, cell float64) { rows[j][i] = cell })
	}
	return rows, nil
}

func (f *emFollower) result(layer Layer, name string) *Result {
	if f.as != nil {
		return f.as
	}
	return f.report.result(layer, name)
}

func (f *emFollower) follow(rec *trace.Record) {
	from, to := f.last, f.at(rec.X)
	if f.last = to; rec.Restarted {
		from = nil
	}
	if from != nil {
		f.iteration++
	}
	fail := func(r *Result, failure Failure) {
		failure.Problem, failure.Iteration, failure.TraceLine = f.problem, f.iteration, rec.Line
		r.fail(failure)
	}
	if f.steps && from != nil {
		r := f.result(Steps, iterates)
		if i, tol := f.differs(to.x, from.step); i >= 0 {
			fail(r, f.misstep(i, to.x, from.step(0), tol))
		} else if emStandsClear(from.x, to.x, tol) {
			r.Passed++
		} else {
			r.Undecided++
		}
	}
	if f.steps {
		if r := f.result(Steps, emValues); to.misvalues(rec.F) {
			failure := f.blame("density", "logp")
			failure.Message, failure.Got, failure.Want = "f is not the negative total log-likelihood at x", number(rec.F), number(to.value(0))
			fail(r, failure)
		} else {
			r.Passed++
		}
	}
	for _, p := range f.spec.Properties {
		if !f.properties || from == nil {
			break
		}
		if o, failure := f.claim(p, from, to); o == refuted {
			fail(f.result(Properties, p.Name), failure)
		} else {
			f.result(Properties, p.Name).count(o, 1)
		}
	}
}

func emStandsClear(from, to, tol []float64) (moved bool) {
	for i := range to {
		if math.IsInf(tol[i], 1) {
			return false
		}
		moved = moved || math.Abs(to[i]-from[i]) > emClear*tol[i]
	}
	return moved
}

// claim tests a property for every component, and allows for the rounding of f only if it must.
func (f *emFollower) claim(p spec.Property, from, to *emPoint) (outcome, Failure) {
	plain := func(p *emPoint) func(int) float64 { return func(int) float64 { return p.value(0) } }
	least := confirmed
	for k := range len(to.x) / f.size {
		if f.judge(p, to.x, k, plain(from), plain(to)).Holds {
			continue
		}
		v := f.judge(p, to.x, k, from.value, to.value)
		if !v.MayHold {
			return refuted, falseClaim(fmt.Sprintf("the claim is false for component %d", k+1), p, v)
		}
		least = min(least, weighClaim(v, false))
	}
	return least, Failure{}
}

// misstep describes a step whose element i is wrong.
func (f *emFollower) misstep(i int, got, want, tol []float64) (failure Failure) {
	count := len(got) / f.size
	if i < count {
		failure = f.blame("density", "logp")
		failure.Message = fmt.Sprintf("the weight of component %d is not its mean responsibility", i+1)
	}
	for field, at := 0, i-count; at >= 0; field, at = field+1, at-count*f.lengths[field] {
		if n, name := f.lengths[field], f.spec.State[field].Name; at < count*n {
			failure = f.blame("maximise", name)
			failure.Message = fmt.Sprintf("value %d of %s in component %d is not the spec's", at%n+1, name, at/n+1)
		}
	}
	failure.Got, failure.Want = number(got[i]), fmt.Sprintf("%s ± %.2g", number(want[i]), tol[i])
	return failure
}

// blame cites the first statement of a block that assigns name, and as inputs the later ones.
func (f *emFollower) blame(block, name string) (failure Failure) {
	for _, s := range f.spec.Block(block) {
		if s.Target.Name == name && failure.Formula == nil {
			failure.Formula = cite(s, s.Pos)
		} else if s.Target.Name == name {
			failure.Inputs = append(failure.Inputs, *cite(s, s.Pos))
		}
	}
	return failure
}
