package main

import (
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/optbench/optbench/solvers"
)

// jsonAnswer is the object that "solve --json" prints. Scripts rely on its
// fields, so add to them and change none.
type jsonAnswer struct {
	Status      solvers.Status         `json:"status"`
	Problem     string                 `json:"problem"`
	Solver      string                 `json:"solver"`
	F           jsonNumber             `json:"f"`
	Test        string                 `json:"test"`
	Measure     jsonNumber             `json:"measure"`
	Iterations  int                    `json:"iterations"`
	Evaluations int                    `json:"evaluations"`
	Seconds     float64                `json:"seconds"`
	Nonzeros    int                    `json:"nonzeros"`
	FirstIndex  int                    `json:"first_index"`
	Intercept   bool                   `json:"intercept,omitempty"`
	Columns     []string               `json:"columns,omitempty"`
	Notes       []string               `json:"notes,omitempty"`
	Minima      []jsonMinimum          `json:"minima,omitzero"`
	Failures    map[solvers.Status]int `json:"failures,omitzero"`
	X           jsonNumbers            `json:"x"`
	*solvers.Fit
}

type jsonMinimum struct {
	Count int         `json:"count"`
	F     jsonNumber  `json:"f"`
	X     jsonNumbers `json:"x"`
	Start jsonNumbers `json:"start,omitempty"`
}

func (a *answer) printJSON(w io.Writer) error {
	in := a.instance
	object := jsonAnswer{
		Status: a.Status, Problem: in.Name, Solver: a.solver, F: jsonNumber(a.F), Test: a.Test, Measure: jsonNumber(a.Measure),
		Iterations: a.Iterations, Evaluations: a.Evaluations, Seconds: a.seconds, Nonzeros: len(a.nonzeros()),
		FirstIndex: in.FirstIndex, Intercept: in.Model != nil && in.Model.Intercept, Columns: in.Columns, Notes: in.Notes, X: a.X, Fit: a.fit,
	}
	if a.survey != nil {
		object.Minima, object.Failures = []jsonMinimum{}, a.survey.Failures
		for _, m := range a.survey.Minima {
			object.Minima = append(object.Minima, jsonMinimum{m.Count, jsonNumber(m.F), m.X, m.Start})
		}
	}
	return json.NewEncoder(w).Encode(object)
}

// jsonNumber and jsonNumbers write null for NaN and the infinities, which JSON lacks.
type (
	jsonNumber  float64
	jsonNumbers []float64
)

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

//nolint:unparam // json.Marshaler sets the signature
func (ns jsonNumbers) MarshalJSON() ([]byte, error) {
	b := []byte{'['}
	for i, v := range ns {
		if i > 0 {
			b = append(b, ',')
		}
		b = jsonNumber(v).append(b)
	}
	return append(b, ']'), nil
}
