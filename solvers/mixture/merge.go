package mixture

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// partner is the cluster that it costs least to merge another with.
type partner struct {
	k    int
	cost float64
}

// merge joins the clusters two at a time, cheapest first, until k are left.
func (s *seeder) merge(k int) {
	s.recentre()
	s.partners = store.Resize(s.partners, s.k)
	for a := range s.partners {
		s.findPartner(a)
	}
	for s.k > k {
		a := 0
		for c, p := range s.partners[:s.k] {
			if p.cost < s.partners[a].cost {
				a = c
			}
		}
		a, b := min(a, s.partners[a].k), max(a, s.partners[a].k)
		s.join(a, b)
		last := s.k - 1
		s.partners[b] = s.partners[last]
		s.resize(last)
		// By Ward's cost, a merger is never a better partner than both of its parts were.
		for c := range s.k {
			if p := &s.partners[c]; c == a || p.k == a || p.k == b {
				s.findPartner(c)
			} else if p.k == last {
				p.k = b
			}
		}
	}
}

func (s *seeder) findPartner(a int) {
	best := partner{(a + 1) % s.k, math.Inf(1)}
	for b := range s.k {
		if cost := s.cost(a, b); b != a && cost < best.cost {
			best = partner{b, cost}
		}
	}
	s.partners[a] = best
}

// cost is what the sum of squares gains if clusters a and b are merged (Ward, 1963).
func (s *seeder) cost(a, b int) (sum float64) {
	other := s.centre(b)
	for i, v := range s.centre(a) {
		d := v - other[i]
		sum += float64(s.scales[i] * d * d)
	}
	na, nb := s.shares[a], s.shares[b]
	return sum * (na * nb / max(na+nb, 1))
}

// join merges cluster b into a, and puts the last in its place.
func (s *seeder) join(a, b int) {
	centre, last := s.centre(a), s.k-1
	na, nb := s.shares[a], s.shares[b]
	share := nb / max(na+nb, 1)
	for i, v := range s.centre(b) {
		centre[i] = fmath.If(na > 0, centre[i]+float64(share*(v-centre[i])), v)
	}
	s.shares[a] += nb
	s.shares[b] = s.shares[last]
	copy(s.centre(b), s.centre(last))
}
