package linalg

import (
	"github.com/optbench/optbench/solvers/rt/panel"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Products keeps U'·V for two fields of a history, with a row and a column for each slot.
type Products struct {
	Square
	// pushes is the history's count when the products were last up to date.
	pushes int
	column []float64
}

// NewProducts returns those of an empty history with so many slots.
func NewProducts(slots int) Products {
	return Products{Square: NewSquare(slots), column: make([]float64, slots)}
}

// Update computes the rows and columns of the entries that are new since the last call.
func (p *Products) Update(u, v [][]float64, history *store.Ring) {
	p.N = history.Stored
	for _, k := range history.Slots()[max(p.N-(history.Pushes-p.pushes), 0):] {
		column := p.row(k)
		if panel.AllDots(v[:p.N], u[k], column); &u[0] != &v[0] {
			column = p.column[:p.N]
			panel.AllDots(u[:p.N], v[k], column)
		}
		for i, dot := range column {
			p.row(i)[k] = dot
		}
	}
	p.pushes = history.Pushes
}

// Normal makes a the product A'·A, given A's columns.
func (a *Square) Normal(columns [][]float64) {
	*a = Over(len(columns), store.Resize(a.Cells, len(columns)*len(columns)))
	for i, column := range columns {
		panel.AllDots(columns[:i+1], column, a.row(i))
		for j, dot := range a.row(i)[:i] {
			a.row(j)[i] = dot
		}
	}
}
