package objective

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
)

// Evaluate is that of linear.Model.
func (m Model) Evaluate(x, g []float64) float64 {
	m = m.Weighted()
	n, width := m.A.Rows, m.Width()
	rows := Scores{Z: make([]float64, n*width), Slope: make([]float64, n*width)}
	for at := range rows.Z {
		var z vector.Sum
		m.EachCell(at%n, func(i int, a float64) { z.AddProduct(a, vector.Sum{High: x[i*width+at/n]}) })
		rows.Z[at] = z.Total()
	}
	f := vector.Sum{High: m.plainLoss(rows, g, m.A.Rows)}
	for i, xi := range x {
		l1, l2 := m.Penalties(i)
		f.Add(float64(l1*math.Abs(xi)) + float64(l2*xi*xi))
		if g != nil {
			g[i] += float64(2 * l2 * xi)
		}
	}
	return f.Total() + m.PenaltyValue(x)
}

// PlainLoss returns the total loss of the scores, and sets their slopes. Unless c is nil, it writes Aᵀ·slope to c.
func (o *Objective) PlainLoss(w Scores, c []float64) float64 {
	if o.classes != nil {
		return o.plainLoss(w, c, o.classes.observed)
	}
	return o.plainLoss(w, c, o.Observed)
}

func (m *Model) plainLoss(w Scores, c []float64, observed int) float64 {
	var loss vector.Sum
	n, width, sums := m.A.Rows, m.Width(), make([]vector.Sum, len(c))
	if m.Loss.Coupled != nil {
		rows := newClasses(m, observed)
		for j := range n {
			loss.Add(rows.sum(w.Z, w.Slope, j, j+1))
		}
	} else {
		for j, z := range w.Z {
			loss.Add(m.Loss.Value(z, m.B[j]))
			w.Slope[j] = m.Loss.Slope(z, m.B[j])
		}
	}
	for at := 0; at < len(w.Z) && c != nil; at++ {
		m.EachCell(at%n, func(i int, a float64) { sums[i*width+at/n].Add(float64(a * w.Slope[at])) })
	}
	for i, s := range sums {
		c[i] = s.Total()
	}
	return loss.Total()
}

// EachCell visits the stored cells of row j, and the intercept's 1.
func (m *Model) EachCell(j int, visit func(column int, a float64)) {
	index, cells := m.A.Row(j)
	for k := range max(len(index), len(cells)) {
		column, cell := k, 1.0
		if index != nil {
			column = int(index[k])
		}
		if cells != nil {
			cell = cells[k]
		}
		visit(column, cell)
	}
	if m.Intercept {
		visit(m.A.Cols, 1)
	}
}

// Cell returns row j's entry in column i, which may be the intercept's.
func (m *Model) Cell(j, i int) (cell float64) {
	m.EachCell(j, func(column int, a float64) {
		if column == i {
			cell = a
		}
	})
	return cell
}
