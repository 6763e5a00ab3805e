package formulas

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/problems/formulas/compiled"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/panel"
	"github.com/optbench/optbench/solvers/rt/store"
	"github.com/optbench/optbench/spec/sif"
)

// CompiledSIF reports whether this program has code for each of the file's functions.
func CompiledSIF(f *sif.File) bool {
	return !slices.ContainsFunc(f.Functions, func(t *sif.Function) bool {
		_, ok := compiled.FindElement(t.Code)
		return !ok
	})
}

// OpenSIF returns a SIF file's problem, at the given values of its parameters.
func OpenSIF(f *sif.File, settings map[string]string) (in *Instance, names []string, err error) {
	p, err := f.Problem(settings)
	if err != nil {
		return nil, nil, err
	} else if !CompiledSIF(f) {
		return nil, nil, fmt.Errorf("%s: %w", f.Name, ErrNotCompiled)
	}
	s := newSeparable(p)
	in = &Instance{Start: p.Start, Hash: f.Hash, Problem: &solvers.Problem{
		AcceptsNaN: true, Value: s.value, Gradient: s.gradient, Hessian: s.hessian, HessianProduct: s.hessianProduct,
		Eval: func(x, g []float64) float64 {
			f := s.value(x)
			s.gradient(x, g)
			return f
		},
	}}
	if finite := func(v float64) bool { return !math.IsInf(v, 0) }; slices.ContainsFunc(p.Lower, finite) || slices.ContainsFunc(p.Upper, finite) {
		in.Problem.Lower, in.Problem.Upper = p.Lower, p.Upper
	}
	return in, p.Names, nil
}

// separable evaluates a sum of groups, each a function of one combination of the unknowns and the elements.
type separable struct {
	n int
	// z holds x and then the elements' values. arguments is combine·z less the constants.
	z, arguments, constants []float64
	combine, spread         matrix
	elements, groups        []uses
	// values, slopes and bends are the groups' own, and weights the reciprocals of their scales.
	// The groups without a function come last, from the place plain.
	values, slopes, bends, weights []float64
	plain                          int
	// shares holds f's derivatives in the arguments, and adjoint those in z.
	shares, adjoint []float64
	quadratic       matrix
	// curved is the x at which the second derivatives were found. The rest serves products with the Hessian.
	curved, dz, dAdjoint, unit []float64
}

// uses are those of one function, whose values start at the place first.
type uses struct {
	compiled.Element
	compiled.Elements
	first, width int
}

func (u *uses) slope(x []float64) { u.First(&u.Elements, x, u.Slopes, u.Values) }
func (u *uses) bend(x []float64)  { u.Second(&u.Elements, x, u.Bends) }

func newSeparable(p *sif.Problem) *separable {
	n, m := len(p.Start), len(p.Groups)
	s := &separable{n: n, z: make([]float64, n+len(p.Elements)), adjoint: make([]float64, n+len(p.Elements))}
	for _, v := range []*[]float64{&s.arguments, &s.constants, &s.values, &s.slopes, &s.bends, &s.weights, &s.shares} {
		*v = make([]float64, m)
	}
	columns, _ := arrange(&s.elements, len(p.Elements), s.z[n:], func(i int, _ int32) (*sif.Function, []int32, []float64) {
		return p.Elements[i].Function, p.Elements[i].Unknowns, p.Elements[i].Parameters
	})
	var rows []int32
	rows, s.plain = arrange(&s.groups, m, s.values, func(i int, place int32) (*sif.Function, []int32, []float64) {
		return p.Groups[i].Function, []int32{place}, p.Groups[i].Parameters
	})
	for i := range s.groups {
		g := &s.groups[i]
		g.Slopes, g.Bends = s.slopes[g.first:][:len(g.Values)], s.bends[g.first:][:len(g.Values)]
	}
	for i, g := range p.Groups {
		s.constants[rows[i]], s.weights[rows[i]], s.slopes[rows[i]] = g.Constant, 1/g.Scale, 1
	}
	terms := slices.Concat(p.Linear, p.Nonlinear)
	for k := range terms {
		if terms[k].Row = rows[terms[k].Row]; k >= len(p.Linear) {
			terms[k].Column = int32(n) + columns[terms[k].Column]
		}
	}
	s.combine = newMatrix(m, terms)
	s.spread = newMatrix(len(s.z), transposed(terms))
	if p.Quadratic != nil {
		off := slices.DeleteFunc(slices.Clone(p.Quadratic), func(t sif.Term) bool { return t.Row == t.Column })
		s.quadratic = newMatrix(n, append(transposed(off), p.Quadratic...))
	}
	s.unit = make([]float64, n)
	return s
}

// arrange sorts count uses by their functions. It returns the place of each, and the number that have one.
func arrange(all *[]uses, count int, values []float64, use func(i int, place int32) (*sif.Function, []int32, []float64)) (places []int32, used int) {
	var order []string
	members := map[string][]int{}
	for i := range count {
		code := ""
		if t, _, _ := use(i, 0); t != nil {
			if code = t.Code; members[code] == nil {
				order = append(order, code)
			}
		}
		members[code] = append(members[code], i)
	}
	places = make([]int32, count)
	for _, code := range order {
		u := uses{first: used}
		u.Element, _ = compiled.FindElement(code)
		for _, i := range members[code] {
			_, index, parameters := use(i, int32(used))
			u.Index, u.Parameters, u.width = append(u.Index, index...), append(u.Parameters, parameters...), len(index)
			places[i], used = int32(used), used+1
		}
		u.Values, u.Slopes = values[u.first:used], make([]float64, len(u.Index))
		*all = append(*all, u)
	}
	for k, i := range members[""] {
		places[i] = int32(used + k)
	}
	return places, used
}

func (s *separable) value(x []float64) (f float64) {
	copy(s.z, x)
	for i := range s.elements {
		s.elements[i].slope(x)
	}
	s.combine.multiply(s.z, s.arguments)
	for i, constant := range s.constants {
		s.arguments[i] -= constant
	}
	for i := range s.groups {
		s.groups[i].slope(s.arguments)
	}
	copy(s.values[s.plain:], s.arguments[s.plain:])
	if f = panel.Dot(s.values, s.weights); s.quadratic.starts != nil {
		s.quadratic.multiply(x, s.unit)
		f += float64(panel.Dot(x, s.unit) / 2)
	}
	s.curved = s.curved[:0]
	return f
}

// gradient follows value.
func (s *separable) gradient(_, g []float64) {
	for i, weight := range s.weights {
		s.shares[i] = weight * s.slopes[i]
	}
	s.spread.multiply(s.shares, s.adjoint)
	if s.gather(s.adjoint, g); s.quadratic.starts != nil {
		panel.AddScaled(g, 1, s.unit)
	}
}

// gather takes derivatives in z back to x, through the elements' slopes.
func (s *separable) gather(adjoint, g []float64) {
	copy(g, adjoint)
	for i := range s.elements {
		u := &s.elements[i]
		index, slopes, k := u.Index, u.Slopes[:len(u.Index)], 0
		for _, share := range adjoint[s.n+u.first:][:len(u.Values)] {
			for end := k + u.width; k < end; k++ {
				g[index[k]] += float64(share * slopes[k])
			}
		}
	}
}

// curve finds the second derivatives at x, unless they are at hand. It uses g as it likes.
func (s *separable) curve(x, g []float64) {
	if slices.Equal(x, s.curved) {
		return
	}
	s.value(x)
	s.gradient(x, g)
	for i := range s.elements {
		u := &s.elements[i]
		u.Bends = store.Resize(u.Bends, len(u.Index)*(u.width+1)/2)
		u.bend(x)
	}
	for i := range s.groups {
		s.groups[i].bend(s.arguments)
	}
	s.curved, s.dz, s.dAdjoint = append(s.curved, x...), store.Resize(s.dz, len(s.z)), store.Resize(s.dAdjoint, len(s.z))
}

func (s *separable) hessianProduct(x, v, product []float64) {
	s.curve(x, product)
	copy(s.dz, v)
	for i := range s.elements {
		u := &s.elements[i]
		for e := range u.Values {
			change := 0.0
			for k := e * u.width; k < (e+1)*u.width; k++ {
				change += float64(u.Slopes[k] * v[u.Index[k]])
			}
			s.dz[s.n+u.first+e] = change
		}
	}
	s.combine.multiply(s.dz, s.shares)
	for i, weight := range s.weights {
		s.shares[i] *= weight * s.bends[i]
	}
	s.spread.multiply(s.shares, s.dAdjoint)
	s.gather(s.dAdjoint, product)
	for i := range s.elements {
		u := &s.elements[i]
		bends := u.Bends
		for e, share := range s.adjoint[s.n+u.first:][:len(u.Values)] {
			index := u.Index[e*u.width:][:u.width]
			for a, row := range index {
				for b, column := range index[:a] {
					bend := share * bends[b]
					product[row] += float64(bend * v[column])
					product[column] += float64(bend * v[row])
				}
				product[row] += float64(share * bends[a] * v[row])
				bends = bends[a+1:]
			}
		}
	}
	if s.quadratic.starts != nil {
		s.quadratic.multiply(v, s.dz[:s.n])
		panel.AddScaled(product, 1, s.dz)
	}
}

func (s *separable) hessian(x, h []float64) {
	s.curve(x, h[:s.n])
	clear(s.unit)
	for i := range s.n {
		s.unit[i] = 1
		s.hessianProduct(x, s.unit, h[i*s.n:][:s.n])
		s.unit[i] = 0
	}
}

// matrix holds compressed rows.
type matrix struct {
	starts, columns []int32
	cells           []float64
}

func newMatrix(rows int, terms []sif.Term) matrix {
	m := matrix{make([]int32, rows+2), make([]int32, len(terms)), make([]float64, len(terms))}
	for _, t := range terms {
		m.starts[t.Row+2]++
	}
	for i := 2; i < len(m.starts); i++ {
		m.starts[i] += m.starts[i-1]
	}
	for _, t := range terms {
		k := m.starts[t.Row+1]
		m.columns[k], m.cells[k], m.starts[t.Row+1] = t.Column, t.Value, k+1
	}
	m.starts = m.starts[:rows+1]
	return m
}

// transposed swaps the rows and columns of terms, in place.
func transposed(terms []sif.Term) []sif.Term {
	for k, t := range terms {
		terms[k].Row, terms[k].Column = t.Column, t.Row
	}
	return terms
}

func (m *matrix) multiply(v, product []float64) {
	columns, cells, k := m.columns, m.cells[:len(m.columns)], 0
	for i, end := range m.starts[1:] {
		sum := 0.0
		for ; k < int(end); k++ {
			sum += float64(cells[k] * v[columns[k]])
		}
		product[i] = sum
	}
}
