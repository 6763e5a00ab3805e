package separable

import (
	"github.com/optbench/optbench/problems/formulas/compiled"
	"github.com/optbench/optbench/solvers/rt/store"
)

// strip is up to tileLength terms of one function. Each adds weight·function(variables) to its row.
type strip struct {
	// Element is zero if the function is the identity.
	compiled.Element
	rows      places
	variables []places
	weights   []float64
	// inputs holds a column for each variable, and then for each parameter.
	inputs [][]float64
	// slopes has a column for each variable, and bends one for each cell of the
	// Hessian's lower triangle. Both include the weights, and bends the rows' adjoints too.
	slopes, bends [][]float64
	// scratch has a column for each variable and two more. All strips share the memory.
	scratch [][]float64
}

func (s *strip) readVariables(z *vector) {
	for i := range s.variables {
		s.inputs[i] = s.variables[i].read(z, s.scratch[i+2])
	}
}

// evaluate adds the terms to their rows of z, and finds their slopes.
func (s *strip) evaluate(z *vector) {
	if s.First == nil {
		s.rows.addProducts(z, s.weights, s.variables[0].read(z, s.scratch[0]))
		return
	}
	s.readVariables(z)
	sums := s.rows.open(z, s.scratch[0])
	s.First(s.inputs, s.slopes, s.weights, sums)
	s.rows.close(z, sums)
}

// reverse carries the rows' adjoints back to the variables'.
func (s *strip) reverse(adjoint *vector) {
	shares := s.rows.read(adjoint, s.scratch[0])
	for i := range s.variables {
		s.variables[i].addProducts(adjoint, shares, s.slopes[i])
	}
}

// curve finds the bends.
func (s *strip) curve(z, adjoint *vector) {
	if s.Second == nil {
		return
	}
	if width := len(s.variables); s.bends == nil {
		s.bends = store.Vectors(width*(width+1)/2, len(s.weights))
	}
	s.readVariables(z)
	shares := s.scratch[1]
	clear(shares)
	addProducts(shares, s.rows.read(adjoint, s.scratch[0]), s.weights)
	s.Second(s.inputs, s.bends, shares)
}

// tangent carries a change in the variables forward to the rows.
func (s *strip) tangent(change *vector) {
	for i := range s.variables {
		s.rows.addProducts(change, s.slopes[i], s.variables[i].read(change, s.scratch[0]))
	}
}

// bend adds the terms' own curvature, times a change in the variables, to product.
func (s *strip) bend(change, product *vector) {
	if s.Second == nil {
		return
	}
	s.readVariables(change)
	for i := range s.variables {
		sums := s.variables[i].open(product, s.scratch[0])
		for j, column := range s.inputs[:len(s.variables)] {
			addProducts(sums, s.bends[max(i, j)*(max(i, j)+1)/2+min(i, j)], column)
		}
		s.variables[i].close(product, sums)
	}
}

// strips are taken in order.
type strips []strip

func (all strips) evaluate(z *vector) {
	for i := range all {
		all[i].evaluate(z)
	}
}

func (all strips) reverse(adjoint *vector) {
	for i := range all {
		all[i].reverse(adjoint)
	}
}

func (all strips) curve(z, adjoint *vector) {
	for i := range all {
		all[i].curve(z, adjoint)
	}
}

func (all strips) tangent(change *vector) {
	for i := range all {
		all[i].tangent(change)
	}
}

func (all strips) bend(change, product *vector) {
	for i := range all {
		all[i].bend(change, product)
	}
}
