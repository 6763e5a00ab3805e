package panel

import "github.com/optbench/optbench/solvers/rt/store"

// Gram keeps U[i]'V[j] for two fields of a history, and each pair of entries in
// which i is the older. Extend or Derive must bring it up to date before it is read.
type Gram struct {
	// columns[j][i] is U[i]'V[j].
	columns [][]float64
	// pushes is the history's count when the Gram was last up to date, and
	// lacking the number of newest entries that Extend is working on.
	pushes, lacking int
	// dots are those that Derive was last given.
	dots []float64
}

// NewGram returns the Gram of an empty history with so many slots.
func NewGram(slots int) Gram {
	return Gram{columns: store.Vectors(slots, slots), dots: make([]float64, slots)}
}

// Extend adds a tile's share of the products with each new entry.
func (g *Gram) Extend(from, to int, u, v [][]float64, history *store.Ring) {
	if from == 0 {
		// The oldest entry has none before it.
		g.pushes, g.lacking = history.Pushes, min(history.Pushes-g.pushes, history.Stored-1)
	}
	for j, left := history.Newest, g.lacking; left > 0; j, left = history.Older(j), left-1 {
		Dots(from, to, u, history, v[j], g.columns[j])
	}
}

// Derive does Extend's work without reading a vector. dots holds U[i]'q. Since
// the last call at most one entry may have been added, with the change in q as its V.
func (g *Gram) Derive(history *store.Ring, dots []float64) {
	dots = dots[:history.Stored]
	if g.pushes != history.Pushes {
		column := g.columns[history.Newest]
		for i, dot := range dots {
			column[i] = dot - g.dots[i]
		}
	}
	g.pushes = history.Pushes
	copy(g.dots, dots)
}

// Newer returns Σ weights[j]·U[i]'V[j] over the entries j that are newer than i.
func (g *Gram) Newer(history *store.Ring, i int, weights []float64) (sum float64) {
	for slots, k := history.Slots(), history.Stored-1; slots[k] != i; k-- {
		sum += float64(weights[slots[k]] * g.columns[slots[k]][i])
	}
	return sum
}

// Older returns Σ weights[i]·U[i]'V[j] over the entries i that are older than j.
func (g *Gram) Older(history *store.Ring, j int, weights []float64) (sum float64) {
	column := g.columns[j]
	for _, i := range history.Slots() {
		if i == j {
			break
		}
		sum += float64(weights[i] * column[i])
	}
	return sum
}
