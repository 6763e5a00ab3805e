package certificate

// margins is the linear map that takes from each of a row's scores that of its own class. It serves a loss to which
// only differences matter. With no labels it is the identity.
type margins struct {
	labels []float64
	// These hold what hessian returns.
	bend  []float64
	pairs [][]float64
}

// place returns where the own score of row j lies.
func (m *margins) place(j int) int { return int(m.labels[j])*len(m.labels) + j }

// own returns what is taken from z[at], and whether that is itself.
func (m *margins) own(z []float64, at int) (score float64, isOwn bool) {
	if m.labels == nil {
		return 0, false
	}
	own := m.place(at % len(m.labels))
	return z[own], own == at
}

// take applies the map.
func (m *margins) take(z []float64) {
	for j := range m.labels {
		own := z[m.place(j)]
		for at := j; at < len(z); at += len(m.labels) {
			z[at] -= own
		}
	}
}

// transposed applies its transpose.
func (m *margins) transposed(r []float64) {
	for j := range m.labels {
		r[m.place(j)] = -m.others(r, j)
	}
}

// others returns the sum of row j's numbers but its own class's.
func (m *margins) others(r []float64, j int) (sum float64) {
	for at := j; at < len(r); at += len(m.labels) {
		if at != m.place(j) {
			sum += r[at]
		}
	}
	return sum
}

// hessian returns that of half the sum of the squares of the held margins, in the form of objective.Scores.
func (m *margins) hessian(held []float64) (bend []float64, pairs [][]float64) {
	if m.labels == nil {
		return held, nil
	} else if m.bend == nil {
		minusOwn := make([]float64, len(held))
		for j := range m.labels {
			minusOwn[m.place(j)] = -1
		}
		m.bend, m.pairs = make([]float64, len(held)), [][]float64{held, minusOwn, minusOwn, held}
	}
	copy(m.bend, held)
	for j := range m.labels {
		m.bend[m.place(j)] = m.others(held, j)
	}
	return m.bend, m.pairs
}
