package mixture

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// transpose lays out the sample of dense rows by columns.
func (s *seeder) transpose() {
	size := len(s.sample)
	cells := store.Resize(s.columns.Data, size*s.N)
	// A few rows at a time fill whole cache lines.
	const together = 16
	for first := 0; first < size; first += together {
		rows := s.sample[first:min(first+together, size)]
		for i := range s.N {
			column := cells[i*size+first:][:len(rows)]
			for at, j := range rows {
				column[at] = s.matrix.Dense[j*s.N+i]
			}
		}
	}
	s.columns, s.complete = Columns{cells, size}, !math.IsNaN(total(cells))
}

// distancesFrom sets distances to each row's squared distance from centre k.
func (s *seeder) distancesFrom(k int) {
	c, w, a := s.centre(k), s.scales, s.columns
	if s.matrix.Sparse() {
		_, length := moments(c, 0)
		for at, j := range s.sample {
			index, values := s.matrix.Row(j)
			distance := length
			for e, i := range index {
				v := valueAt(values, e)
				distance += float64(v * (v - c[i] - c[i]))
			}
			s.distances[at] = max(distance, 0)
		}
		return
	}
	clear(s.distances)
	i := 0
	for ; s.complete && i+Width <= s.N; i += Width {
		addSquares(s.distances, a.At(i), a.At(i+1), a.At(i+2), a.At(i+3), w[i], c[i], w[i+1], c[i+1], w[i+2], c[i+2], w[i+3], c[i+3])
	}
	for ; i < s.N; i++ {
		addSquare(s.distances, a.At(i), w[i], c[i])
	}
}

// approach gives centre k the rows that are nearer to it than to the earlier ones.
func (s *seeder) approach(k int) {
	s.distancesFrom(k)
	takeNearer(s.distances, s.nearest, s.labels, float64(k))
}

// assign labels each row with its nearest centre, and returns the sum of squares.
func (s *seeder) assign() float64 {
	Fill(s.nearest, math.Inf(1))
	clear(s.labels)
	for k := range s.k {
		s.approach(k)
	}
	return total(s.nearest)
}

// tally finds counts, sums and squares from the labels, and counts the rows in shares.
func (s *seeder) tally() {
	clear(s.shares)
	clear(s.counts)
	clear(s.sums)
	clear(s.squares)
	for at, j := range s.sample {
		k := int(s.labels[at])
		s.shares[k]++
		centre := s.centre(k)
		counts, sums, squares := s.counts[k*s.N:][:len(centre)], s.sums[k*s.N:][:len(centre)], s.squares[k*s.N:][:len(centre)]
		take := func(i int, v float64) {
			if d := v - centre[i]; !math.IsNaN(d) {
				counts[i], sums[i], squares[i] = counts[i]+1, sums[i]+d, squares[i]+float64(d*d)
			}
		}
		index, values := s.matrix.Row(j)
		for e, i := range index {
			take(int(i), valueAt(values, e))
		}
		for i := 0; !s.matrix.Sparse() && i < len(centre); i++ {
			take(i, values[i])
		}
	}
}

// recentre moves each centre that has rows to their mean.
func (s *seeder) recentre() {
	s.tally()
	for at, count := range s.counts {
		if count > 0 {
			s.centres[at] += s.sums[at] / count
		}
	}
	for at := 0; s.matrix.Sparse() && at < len(s.centres); at++ {
		if rows := s.shares[at/s.N]; rows > 0 {
			s.centres[at] *= s.counts[at] / rows
		}
	}
}

// measure finds shares and spread for the present centres and labels.
func (s *seeder) measure() {
	s.tally()
	for i := range s.spread {
		cells, squares := 0.0, 0.0
		for k, rows := range s.shares {
			stored, centre := s.counts[k*s.N+i], s.centres[k*s.N+i]
			cells, squares = cells+stored, squares+s.squares[k*s.N+i]
			if s.matrix.Sparse() {
				squares += float64((rows - stored) * centre * centre)
				cells += rows - stored
			}
		}
		s.spread[i] = fmath.If(cells > 0, squares/cells, s.Variance[i])
	}
	// No component starts without weight, from which it could never recover.
	if slices.Contains(s.shares, 0) {
		for k := range s.shares {
			s.shares[k]++
		}
	}
	normalise(s.shares)
}
