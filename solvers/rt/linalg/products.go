package linalg

import (
	"github.com/optbench/optbench/internal/definite"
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

// Normal is the product A'·A.
type Normal struct {
	Square
	gram definite.Gram
}

// Form takes A's columns.
func (a *Normal) Form(columns [][]float64) {
	n := len(columns)
	a.Cells = store.Resize(a.Cells, n*n)
	if a.Clear(n); n > 0 {
		a.gram.AddColumns(a.Cells, n, n, len(columns[0]), func(j int) []float64 { return columns[j] }, nil)
	}
	for i := range n {
		for j, dot := range a.row(i)[:i] {
			a.row(j)[i] = dot
		}
	}
}
