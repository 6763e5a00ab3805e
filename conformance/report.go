package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/spec/formula"
)

// Layer is one of the four kinds of evidence.
type Layer string

// The layers.
const (
	Kernels    Layer = "kernels"
	Steps      Layer = "steps"
	Properties Layer = "properties"
	Problems   Layer = "problems"
)

// Layers lists the layers in order.
var Layers = []Layer{Kernels, Steps, Properties, Problems}

// Verdict is the outcome of a check.
type Verdict string

// The verdicts.
const (
	Pass      Verdict = "pass"
	Fail      Verdict = "fail"
	Undecided Verdict = "undecided"
)

// Report is what a check found.
type Report struct {
	Solver  string    `json:"solver"`
	Spec    string    `json:"spec"`
	Results []*Result `json:"results"`
	// Doubt says why there is too little evidence for a pass, if there is.
	Doubt string `json:"doubt,omitempty"`
	// Explanations name other settings or specs that the steps do follow.
	Explanations []string `json:"explanations,omitempty"`
}

// Result is the tally of one named check.
type Result struct {
	Layer Layer  `json:"layer"`
	Name  string `json:"name"`
	// Passed counts the cases that were confirmed, and Undecided those that
	// prove nothing, as when they are lost in rounding.
	Passed    int `json:"passed"`
	Undecided int `json:"undecided"`
	// Failure is the first case that failed.
	Failure *Failure `json:"failure,omitempty"`
}

// Failure describes a wrong result. Only Message is always set.
type Failure struct {
	Message string `json:"message"`
	Problem string `json:"problem,omitempty"`
	// Iteration counts steps from 1, and TraceLine lines of a trace.
	Iteration int `json:"iteration,omitempty"`
	TraceLine int `json:"trace_line,omitempty"`
	// Formula is the one that is broken, and Inputs are those that feed it.
	Formula *Formula  `json:"formula,omitempty"`
	Inputs  []Formula `json:"inputs,omitempty"`
	Got     string    `json:"got,omitempty"`
	Want    string    `json:"want,omitempty"`
}

// Formula is a statement or a claim, and its place in a spec.
type Formula struct {
	Text string `json:"text"`
	File string `json:"file"`
	Line int    `json:"line"`
}

func cite(text fmt.Stringer, pos formula.Pos) *Formula {
	f := &Formula{Text: text.String(), Line: pos.Line}
	if pos.Source != nil {
		f.File = pos.Source.Name
	}
	return f
}

// result returns the named tally, which it adds if need be.
func (r *Report) result(layer Layer, name string) *Result {
	i := slices.IndexFunc(r.Results, func(e *Result) bool { return e.Layer == layer && e.Name == name })
	if i < 0 {
		i, r.Results = len(r.Results), append(r.Results, &Result{Layer: layer, Name: name})
	}
	return r.Results[i]
}

func (r *Result) fail(f Failure) { r.Failure = cmp.Or(r.Failure, &f) }

// note counts cases as passed, unless there is an error.
func (r *Result) note(cases int, err error) {
	if err != nil {
		r.fail(Failure{Message: err.Error()})
		return
	}
	r.Passed += cases
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Results, func(a, b *Result) int {
		return slices.Index(Layers, a.Layer) - slices.Index(Layers, b.Layer)
	})
}

// FirstFailure returns the first result that failed, or nil.
func (r *Report) FirstFailure() *Result {
	for _, result := range r.Results {
		if result.Failure != nil {
			return result
		}
	}
	return nil
}

// Verdict sums the report up.
func (r *Report) Verdict() Verdict {
	switch {
	case r.FirstFailure() != nil:
		return Fail
	case r.Doubt != "":
		return Undecided
	}
	return Pass
}

// Err returns nil for a pass, and otherwise the report as text.
func (r *Report) Err() error {
	if r.Verdict() == Pass {
		return nil
	}
	return errors.New(strings.TrimSpace(r.String()))
}
