package separable

import "github.com/optbench/optbench/solvers/rt/panel"

// vector holds a number for each unknown, and one for each inner value.
type vector [2][]float64

// The halves of a vector.
const (
	unknowns = iota
	inner
)

// places are entries in one half of a vector, one for each term of a strip.
// They are listed in index, or else go from first in steps of 0 or 1.
type places struct {
	half, first, step int
	index             []int32
}

func newPlaces(half int, index []int32) places {
	p := places{half: half, first: int(index[0]), step: 1}
	if len(index) > 1 && index[1] == index[0] {
		p.step = 0
	}
	for k, i := range index {
		if int(i) != p.first+k*p.step {
			return places{half: half, index: index}
		}
	}
	return p
}

// read returns the entries of z. They are in scratch, which gives their number, unless they lie side by side.
func (p *places) read(z *vector, scratch []float64) []float64 {
	switch all := z[p.half]; {
	case p.step == 1:
		return all[p.first:][:len(scratch)]
	case p.index == nil:
		fill(scratch, all[p.first])
	default:
		for k, i := range p.index[:len(scratch)] {
			scratch[k] = all[i]
		}
	}
	return scratch
}

// open returns where to add to the entries of z. close must follow.
func (p *places) open(z *vector, scratch []float64) []float64 {
	if p.step == 1 {
		return z[p.half][p.first:][:len(scratch)]
	}
	clear(scratch)
	return scratch
}

func (p *places) close(z *vector, sums []float64) {
	switch all := z[p.half]; {
	case p.step == 1:
	case p.index == nil:
		all[p.first] += total(sums)
	default:
		for k, i := range p.index[:len(sums)] {
			all[i] += sums[k]
		}
	}
}

// addProducts adds u[k]·v[k] to each entry k.
func (p *places) addProducts(z *vector, u, v []float64) {
	switch all := z[p.half]; {
	case p.step == 1:
		addProducts(all[p.first:][:len(u)], u, v)
	case p.index == nil:
		all[p.first] += panel.Dot(u, v)
	default:
		index, v := p.index[:len(u)], v[:len(u)]
		for k, i := range index {
			all[i] += float64(u[k] * v[k])
		}
	}
}
