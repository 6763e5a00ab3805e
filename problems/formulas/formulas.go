// Package formulas makes problems that are written as formulas ready to solve.
// It holds the generated code of the shipped ones.
package formulas

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/problems/formulas/compiled"
	"github.com/optbench/optbench/problems/formulas/internal/precise"
	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
	"github.com/optbench/optbench/spec/problem"
)

// ErrNotCompiled says that a sound spec's generated package is not part of this program.
var ErrNotCompiled = errors.New("its formulas are not compiled into this program")

// Instance is a problem at one size, with its data. It serves one solve at a time.
type Instance struct {
	Problem *solvers.Problem
	Start   []float64
	// Minima are the known values of f at local minima, least first.
	Minima []float64
	// Hash identifies the spec and the data.
	Hash string
	// Notes tell the user what was left out of the data.
	Notes []string

	// For a SIF file spec is nil, and work is empty.
	spec *problem.Spec
	work *compiled.Work
}

// Compiled reports whether the code for s is part of this program.
func Compiled(s *problem.Spec) bool {
	_, ok := compiled.Find(s.Code)
	return ok
}

// leastVectors counts the start and the line-search driver's own.
const leastVectors = 6

// Open makes an instance of s. A size of 0 and an empty dataPath ask for the spec's own.
func Open(s *problem.Spec, size int, dataPath string) (*Instance, error) {
	in := &Instance{Hash: s.Hash}
	work, err := in.readTables(s, cmp.Or(dataPath, s.Data))
	if err != nil {
		return nil, err
	}
	n := cmp.Or(size, s.Size.Default)
	if s.Size.Check(n) == nil {
		if err := memory.Need(fmt.Sprintf("even the leanest solver of %s with %d unknowns", s.Name, n), 8*leastVectors*float64(n)); err != nil {
			return nil, err
		}
	}
	if err := in.bind(s, n, work); err != nil {
		return nil, err
	}
	return in, nil
}

func (in *Instance) bind(s *problem.Spec, n int, work *compiled.Work) error {
	bound, err := s.Bind(n, work.Rows, work.Tables)
	if err != nil {
		return err
	}
	code, ok := compiled.Find(s.Code)
	if !ok {
		return fmt.Errorf("%s: %w", s.Name, ErrNotCompiled)
	}
	in.spec, in.work = s, work
	in.Start, in.Minima, in.Problem = bound.Start, bound.Minima, minimum(code, work)
	switch {
	case s.Equation && s.Residuals != nil:
		in.Problem = &solvers.Problem{Equation: true}
	case s.Equation:
		in.Problem = root(in.Problem)
	default:
		in.Problem.Precise = precise.Formula(s, work.Rows, work.Tables)
	}
	if in.Problem.Lower, in.Problem.Upper = bound.Lower, bound.Upper; bound.Count > 0 {
		in.Problem.Residuals = residuals(code, work, bound.Count)
	}
	if code.Linearise != nil {
		inBlocks(in.Problem.Residuals, s, code, work)
	}
	return nil
}

func (in *Instance) readTables(s *problem.Spec, path string) (*compiled.Work, error) {
	work := &compiled.Work{}
	var headers []string
	var columns []int
	for i, t := range s.Tables {
		if work.Tables = append(work.Tables, t.Values); t.Header != "" {
			headers, columns = append(headers, t.Header), append(columns, i)
		}
	}
	switch {
	case !s.HasData && path == "":
		return work, nil
	case !s.HasData:
		return nil, fmt.Errorf("the problem %s uses no data file", s.Name)
	case path == "":
		return nil, s.LacksData()
	}
	set, err := data.ReadColumns(path, headers)
	if err != nil {
		return nil, s.Blame(err)
	}
	if err := memory.Need("the table "+path, 8*float64(len(set.A.Dense))); err != nil {
		return nil, err
	}
	for k, i := range columns {
		work.Tables[i] = set.Column(k)
	}
	work.Rows, in.Notes = set.A.Rows, set.Notes
	in.Hash = fmt.Sprintf("%.16x", sha256.Sum256([]byte(s.Hash+set.Hash())))
	return work, nil
}

func minimum(code compiled.Code, work *compiled.Work) *solvers.Problem {
	eval := func(x, g []float64) float64 {
		clear(g)
		return code.Eval(work, x, g)
	}
	return &solvers.Problem{
		AcceptsNaN: true,
		Eval:       eval,
		Value:      func(x []float64) float64 { return code.Value(work, x) },
		Gradient:   func(x, g []float64) { eval(x, g) },
		Hessian: func(x, h []float64) {
			clear(h)
			code.Hessian(work, x, h)
		},
		HessianProduct: product(code.HessianProduct, work),
	}
}

func product(code func(w *compiled.Work, x, v, product []float64), work *compiled.Work) func(x, v, product []float64) {
	if code == nil {
		return nil
	}
	return func(x, v, product []float64) {
		clear(product)
		code(work, x, v, product)
	}
}

func residuals(code compiled.Code, work *compiled.Work, count int) *solvers.Residuals {
	r := &solvers.Residuals{
		Count: count,
		Eval:  func(x, r []float64) { code.Residuals(work, x, r) },
		Jacobian: func(x []float64, columns [][]float64) {
			clearAll(columns)
			code.Jacobian(work, x, columns)
		},
	}
	if code.Product != nil && code.TransposedProduct != nil {
		r.Product, r.TransposedProduct = product(code.Product, work), product(code.TransposedProduct, work)
	}
	return r
}

func clearAll(columns [][]float64) {
	for _, column := range columns {
		clear(column)
	}
}

// inBlocks gives r its Block and its Jacobian, by running the code on some of the data's rows at a time.
func inBlocks(r *solvers.Residuals, s *problem.Spec, code compiled.Code, whole *compiled.Work) {
	some := &compiled.Work{Tables: slices.Clone(whole.Tables)}
	r.Block = func(x []float64, first int, residuals []float64, columns [][]float64) {
		some.Rows = len(residuals)
		for i, table := range s.Tables {
			if table.Header != "" {
				some.Tables[i] = whole.Tables[i][first:][:some.Rows]
			}
		}
		clearAll(columns)
		code.Linearise(some, x, columns, residuals)
	}
	var unread []float64
	block := r.Block
	r.Jacobian = func(x []float64, columns [][]float64) {
		unread = store.Resize(unread, whole.Rows)
		block(x, 0, unread, columns)
	}
}

// root turns the function h into the equation h(x) = 0.
func root(h *solvers.Problem) *solvers.Problem {
	return &solvers.Problem{
		Equation: true,
		Eval: func(x, g []float64) float64 {
			g[0] = h.Value(x)
			return g[0] * g[0]
		},
		Hessian: h.Gradient,
	}
}
