package linear

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// Evaluate returns F(x), and writes the gradient of its smooth part to g unless
// that is nil. It is for checking answers: it reads A as given, in plain loops
// with compensated sums, and shares no product with Problem.
func (m Model) Evaluate(x, g []float64) float64 {
	w := witness{scores: scores{z: make([]float64, m.A.Rows)}}
	for j := range w.z {
		var z sum
		m.eachCell(j, func(i int, a float64) { z.addProduct(a, sum{high: x[i]}) })
		w.z[j] = z.total()
	}
	m.complete(&w, g)
	f := sum{high: w.loss}
	for i, xi := range x {
		l1, l2 := m.penalties(i)
		f.add(float64(l1*math.Abs(xi)) + float64(l2*xi*xi))
		if g != nil {
			g[i] += float64(2 * l2 * xi)
		}
	}
	return f.total()
}

// Gap returns a proven upper bound on (F(x) − F*)/|F*|, and tries to bring it
// below tol. It returns +Inf when it has none, as for a loss that is not convex.
// The tuned code only proposes the dual point: plain loops then evaluate it.
func (m Model) Gap(x []float64, tol float64) float64 {
	c, u, err := m.certifierAt(x)
	if err != nil || !m.Loss.Convex {
		return math.Inf(1)
	}
	at := solvers.Iterate{X: u, F: m.Evaluate(x, nil), Evaluations: afterSolve}
	if math.IsInf(c.certify(&at, tol, true), 1) {
		return math.Inf(1)
	}
	c.complete(&c.witness, c.witness.c)
	b := c.witness.prove(c.objective, 2)
	return b.relative(b.excess(at.F, c.blur(u)), at.F, true)
}

// afterSolve is the number of evaluations by which effort is rationed when there is no solver.
const afterSolve = 1000

// certifierAt returns a fresh certifier, and a copy of x in its coordinates.
func (m *Model) certifierAt(x []float64) (*certifier, []float64, error) {
	o, err := newObjective(*m)
	if err != nil {
		return nil, nil, err
	}
	o, err = standardise(o)
	if err != nil {
		return nil, nil, err
	}
	u := slices.Clone(x)
	if o.change != nil {
		o.change.convert(u, x)
	}
	return newCertifier(o, m), u, nil
}

// complete sets a witness's loss and slopes from its scores, and writes
// Aᵀ·slope to c unless that is nil.
func (m *Model) complete(w *witness, c []float64) {
	var loss sum
	sums := make([]sum, len(c))
	w.slope = make([]float64, len(w.z))
	for j, z := range w.z {
		loss.add(m.Loss.Value(z, m.B[j]))
		if c != nil {
			w.slope[j] = m.Loss.Slope(z, m.B[j])
			m.eachCell(j, func(i int, a float64) { sums[i].add(float64(a * w.slope[j])) })
		}
	}
	for i, s := range sums {
		c[i] = s.total()
	}
	w.loss = loss.total()
}

// eachCell visits the stored cells of row j, and the intercept's 1.
func (m *Model) eachCell(j int, visit func(column int, a float64)) {
	if a := m.A; a.Sparse() {
		for k := a.Start[j]; k < a.Start[j+1]; k++ {
			cell := 1.0
			if a.Value != nil {
				cell = a.Value[k]
			}
			visit(int(a.Index[k]), cell)
		}
	} else {
		for i, cell := range a.Dense[j*a.Cols:][:a.Cols] {
			visit(i, cell)
		}
	}
	if m.Intercept {
		visit(m.A.Cols, 1)
	}
}

// cell returns row j's entry in column i, which may be the intercept's.
func (m *Model) cell(j, i int) (cell float64) {
	m.eachCell(j, func(column int, a float64) {
		if column == i {
			cell = a
		}
	})
	return cell
}
