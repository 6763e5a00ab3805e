package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/optbench/optbench/solvers"
)

// jsonAnswer is the object that "solve --json" prints, less the fields that may
// be too long to hold as text. Scripts rely on its fields, so add to them and change none.
type jsonAnswer struct {
	Status      solvers.Status `json:"status"`
	Reason      string         `json:"reason,omitempty"`
	Problem     string         `json:"problem"`
	Penalty     *penaltyAnswer `json:"penalty,omitempty"`
	Solver      string         `json:"solver"`
	F           jsonNumber     `json:"f"`
	Test        string         `json:"test"`
	Measure     jsonNumber     `json:"measure"`
	Iterations  int            `json:"iterations"`
	Evaluations int            `json:"evaluations"`
	Seconds     float64        `json:"seconds"`
	Nonzeros    int            `json:"nonzeros"`
	FirstIndex  int            `json:"first_index"`
	Intercept   bool           `json:"intercept,omitempty"`
	Columns     []string       `json:"columns,omitempty"`
	Indices     []int          `json:"indices,omitempty"`
	// Classes is a jsonClasses, or the list of many.
	Classes      any                    `json:"classes,omitempty"`
	Undetermined []string               `json:"undetermined,omitempty"`
	Notes        []string               `json:"notes,omitempty"`
	Failures     map[solvers.Status]int `json:"failures,omitzero"`
}

type jsonClasses struct {
	Positive string `json:"positive"`
	Negative string `json:"negative"`
}

func (a *answer) printJSON(out io.Writer) error {
	in, columns := a.instance, layout{a.instance}
	object := jsonAnswer{
		Status: a.Status, Reason: a.reason(), Problem: in.Name, Solver: a.solver, F: jsonNumber(a.F), Test: a.Test, Measure: jsonNumber(a.Measure),
		Iterations: a.Iterations, Evaluations: a.Evaluations, Seconds: a.seconds, Nonzeros: a.countNonzeros(),
		FirstIndex: in.FirstIndex, Intercept: in.Model != nil && in.Model.Intercept, Columns: in.Columns, Notes: in.Notes,
		Indices: columns.listed(), Penalty: a.penalty,
	}
	for _, i := range a.Undetermined {
		object.Undetermined = append(object.Undetermined, in.CoordinateName(i))
	}
	if len(a.Undetermined) == len(a.X) {
		object.Measure = jsonNumber(math.NaN())
	}
	if in.Scores() > 1 {
		object.Classes = in.Classes
	} else if in.Classes != nil {
		object.Classes = &jsonClasses{Negative: in.Classes[0], Positive: in.Classes[1]}
	}
	if a.survey != nil {
		object.Failures = a.survey.Failures
	}
	head, err := json.Marshal(object)
	if err != nil {
		return err
	}
	// The writer keeps its first error for Flush.
	w := bufio.NewWriterSize(out, 64<<10)
	_, _ = w.Write(head[:len(head)-1])
	if a.survey != nil {
		fmt.Fprint(w, `,"minima":[`)
		for k, m := range a.survey.Minima {
			fmt.Fprintf(w, `%s{"count":%d,"f":%s`, comma(k), m.Count, jsonNumber(m.F).append(nil))
			if writeNumbers(w, "x", columns.spread(m.X)); len(m.Start) > 0 {
				writeNumbers(w, "start", columns.spread(m.Start))
			}
			fmt.Fprint(w, "}")
		}
		fmt.Fprint(w, "]")
	}
	if a.errors != nil {
		writeNumbers(w, "standard_errors", columns.spreadWith(a.errors, math.NaN()))
	}
	a.writePath(w)
	writeNumbers(w, "x", columns.spread(a.X))
	if a.fit != nil {
		a.writeFit(w)
	}
	fmt.Fprintln(w, "}")
	return w.Flush()
}

func (a *answer) writeFit(w *bufio.Writer) {
	fmt.Fprint(w, `,"components":[`)
	for k, c := range a.fit.Components {
		fmt.Fprintf(w, `%s{"weight":%s,"collapsed":%t,"fields":[`, comma(k), jsonNumber(c.Weight).append(nil), c.Collapsed)
		for i, f := range c.Fields {
			name, _ := json.Marshal(f.Name) // a string always has a JSON form
			doc, _ := json.Marshal(f.Doc)
			fmt.Fprintf(w, `%s{"name":%s,"doc":%s`, comma(i), name, doc)
			writeNumbers(w, "values", slices.Values(f.Values))
			fmt.Fprint(w, "}")
		}
		fmt.Fprint(w, "]}")
	}
	fmt.Fprint(w, `],"labels":[`)
	for j, label := range a.fileLabels() {
		_, _ = w.Write(strconv.AppendInt(append(w.AvailableBuffer(), comma(j)...), int64(label), 10))
	}
	fmt.Fprint(w, "]")
}

// writeNumbers adds a list to an object that has a field already.
func writeNumbers(w *bufio.Writer, name string, numbers iter.Seq[float64]) {
	fmt.Fprintf(w, `,"%s":[`, name)
	var cell []byte
	for v := range numbers {
		cell = jsonNumber(v).append(cell)
		_, _ = w.Write(cell)
		cell = append(cell[:0], ',')
	}
	fmt.Fprint(w, "]")
}

// comma returns what goes before item k of a list.
func comma(k int) string { return ","[:min(k, 1)] }

// jsonNumber writes null for NaN and the infinities, which JSON lacks.
type jsonNumber float64

//nolint:unparam // json.Marshaler sets the signature
func (n jsonNumber) MarshalJSON() ([]byte, error) { return n.append(nil), nil }

func (n jsonNumber) append(b []byte) []byte {
	switch v := float64(n); {
	case v == 0: // not -0
		return append(b, '0')
	case math.IsNaN(v) || math.IsInf(v, 0):
		return append(b, "null"...)
	default:
		return strconv.AppendFloat(b, v, 'g', -1, 64)
	}
}
