package mixture

import (
	"math"
	"math/bits"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

const (
	// Seeding looks at this many rows at most, or at rowsPerCentre for each centre if that is more.
	sampleRows    = 4096
	rowsPerCentre = 64
	// Lloyd's iteration ends after lloydRounds, or one that lowers the sum of squares by under lloydGain of it.
	lloydRounds = 10
	lloydGain   = 1e-3
	// A first start is the tighter of so many clusterings. A restart takes
	// any one, and draws no spare centres, or else most would be the same.
	firstDraws, restartDraws = 2, 1
	// K centres often leave a cluster with none and another with two, which neither Lloyd nor EM can mend.
	// So a first start draws overdrawn·K among dense rows, and merges them. Then two tries for each, and
	// two of Lloyd's rounds, do as well as more.
	overdrawn, overdrawnTries, overdrawnRounds = 3, 2, 2
)

// seeder clusters the rows by greedy k-means++ (Arthur and Vassilvitskii, 2007)
// and Lloyd's iteration. Dense columns count in deviations within their own
// groups, so that their units do not matter, and missing cells do not count.
type seeder struct {
	*rows
	// k counts the centres, with any that are spare.
	k int
	// The results: k centres, each one's share of the rows, and each column's
	// variance about the nearest centre.
	centres, shares, spread []float64

	// sample lists the rows that are looked at, and columns has their cells if they are dense.
	sample   []int
	columns  Columns
	complete bool
	// Each of those rows has a distance from the latest centre, one from the nearest, and that one's number.
	distances, nearest, labels []float64
	// For each centre and column: how many stored cells its rows have, and their deviations from it, plain and squared.
	counts, sums, squares []float64
	scales, tightest      []float64
	// grain is the least variance that each dense column is credited with.
	grain    []float64
	partners []partner
}

func sampleSize(rows, k int) int { return min(rows, max(sampleRows, rowsPerCentre*k)) }

// resize changes the number of centres, and keeps the first.
func (s *seeder) resize(k int) {
	cells := k * s.N
	s.k, s.centres, s.shares = k, store.Resize(s.centres, cells), store.Resize(s.shares, k)
	s.counts, s.sums, s.squares = store.Resize(s.counts, cells), store.Resize(s.sums, cells), store.Resize(s.squares, cells)
}

// prepare sizes the buffers, and chooses the rows to look at.
func (s *seeder) prepare(r *rows, k int, random *fmath.Rand) {
	s.rows = r
	s.resize(k)
	n, rows, size := r.N, r.matrix.Rows, sampleSize(r.matrix.Rows, k)
	s.tightest, s.spread, s.scales, s.grain = store.Resize(s.tightest, k*n), store.Resize(s.spread, n), store.Resize(s.scales, n), store.Resize(s.grain, n)
	s.sample, s.labels = store.Resize(s.sample, size), store.Resize(s.labels, size)
	s.distances, s.nearest = store.Resize(s.distances, size), store.Resize(s.nearest, size)
	for i := range s.sample {
		from, to := i*rows/size, (i+1)*rows/size
		s.sample[i] = from + random.IntN(to-from)
	}
	if !r.matrix.Sparse() {
		s.transpose()
	}
	for i := 0; i < n && !r.matrix.Sparse(); i++ {
		// A cell stands for an interval one gap wide, so a column of 0 and 1 always keeps some variance.
		sorted := r.sortedColumn(i)
		if gap, count := resolution(sorted); count > 0 {
			s.grain[i] = gap * gap / 12
			s.scales[i] = reciprocal(withinVariance(sorted, k, s.grain[i]))
		} else {
			s.grain[i], s.scales[i] = r.Variance[i], reciprocal(r.Variance[i])
		}
	}
}

func reciprocal(variance float64) float64 { return fmath.If(variance > 0x1p-1000, 1/variance, 0) }

// draw finds centres. Each clustering of dense rows is scaled by the tightest so far.
func (s *seeder) draw(random *fmath.Rand, draws int) {
	k, least, dense := s.k, math.Inf(1), !s.matrix.Sparse()
	for draw := range draws {
		if dense && draws == firstDraws && k > 1 {
			s.resize(min(overdrawn*k, len(s.sample)))
			s.scatter(random, overdrawnTries)
			s.refine(overdrawnRounds)
			s.merge(k)
		} else {
			s.scatter(random, 1+bits.Len(uint(k)))
		}
		inertia := s.refine(lloydRounds)
		if dense {
			inertia = s.deviance()
		}
		if draw == 0 || inertia < least {
			least = inertia
			copy(s.tightest, s.centres)
			for i := 0; dense && i < s.N; i++ {
				s.scales[i] = reciprocal(s.spread[i] + s.grain[i])
			}
		}
	}
	copy(s.centres, s.tightest)
}

// refine runs Lloyd's iteration, and returns the sum of squares. The rows are then assigned to the centres.
func (s *seeder) refine(rounds int) float64 {
	inertia := s.assign()
	for round, before := 0, math.Inf(1); round < rounds && inertia < (1-lloydGain)*before; round++ {
		s.recentre()
		before, inertia = inertia, s.assign()
	}
	return inertia
}

// deviance measures the clusters as they are labelled, and returns −2 times a row's classification
// log-likelihood, but for a constant. Unlike a sum of squares, it needs no scales.
func (s *seeder) deviance() (sum float64) {
	s.measure()
	for _, share := range s.shares {
		sum -= float64(2 * share * fmath.Log(share))
	}
	for i, spread := range s.spread {
		if s.scales[i] > 0 {
			sum += fmath.Log(spread + s.grain[i])
		}
	}
	return sum
}

func (s *seeder) centre(k int) []float64 { return s.centres[k*s.N:][:s.N] }

// scatter draws each centre several times, in proportion to the squared
// distance from the earlier ones, and keeps the draw that lowers its sum most.
func (s *seeder) scatter(random *fmath.Rand, tries int) {
	s.place(0, s.sample[random.IntN(len(s.sample))])
	Fill(s.nearest, math.Inf(1))
	for k := 1; k < s.k; k++ {
		s.approach(k - 1)
		sum, best, least := total(s.nearest), 0, math.Inf(1)
		for range tries {
			j := s.sample[pick(s.nearest, float64(sum*random.Float64()))]
			s.place(k, j)
			s.distancesFrom(k)
			if inertia := leastTotal(s.distances, s.nearest); inertia < least {
				best, least = j, inertia
			}
		}
		s.place(k, best)
	}
}

// pick returns the place at which the running sum of weights passes rest, or else the last.
func pick(weights []float64, rest float64) (i int) {
	const stride = 128
	for ; i+stride < len(weights); i += stride {
		part := total(weights[i:][:stride])
		if rest < part {
			break
		}
		rest -= part
	}
	for ; i < len(weights)-1 && rest >= weights[i]; i++ {
		rest -= weights[i]
	}
	return i
}

// place puts centre k on row j.
func (s *seeder) place(k, j int) {
	centre := s.centre(k)
	index, values := s.matrix.Row(j)
	if !s.matrix.Sparse() {
		for i, v := range values {
			centre[i] = fmath.If(math.IsNaN(v), s.Average[i], v)
		}
		return
	}
	clear(centre)
	for e, i := range index {
		centre[i] = valueAt(values, e)
	}
}

func normalise(v []float64) {
	sum := total(v)
	for i := range v {
		v[i] /= sum
	}
}
