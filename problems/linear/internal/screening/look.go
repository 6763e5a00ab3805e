package screening

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Look implements certificate.Outside.
func (p *Plan) Look() float64 {
	w := p.whole
	return float64(w.Pass()*0.7) + float64(10*w.Unknowns())
}

// sight is what is known of the loss's gradient in every coordinate.
//
// A slope changes by at most its column's length times the way that the rows' slopes have gone. So a look
// leaves out the columns that must still be far from wanted, and their slopes are then old.
type sight struct {
	g []float64
	// seen is the set's point at the last look, or is empty. exact says that no slope is old.
	seen  []float64
	exact bool
	// way adds up the distances between the rows' slopes at one look and the next, of which mark has the last. read holds the way at which each slope was found.
	way        float64
	mark, read []float64
	stale      []int
}

// slopes returns the rows' at a point of the set.
func (p *Plan) slopes(x []float64) []float64 {
	if p.whole.A.Sparse() && p.part.InNormalForm() { // whose columns need not have been copied
		p.x = store.Scatter(p.x, x, p.coordinates, len(p.g))
		return p.whole.SlopesAsRead(p.x)
	}
	return p.part.SlopesAt(x)
}

func (p *Plan) hasColumns() bool {
	return p.whole.A.Sparse() && p.part.IsView() && !p.part.InNormalForm()
}

// pull writes the whole gradient, for the rows' slopes.
func (p *Plan) pull(g, slopes []float64) {
	if p.hasColumns() {
		p.whole.TransposedByColumns(g, slopes, p.whole.Live)
	} else {
		p.whole.TransposedAsRead(g, slopes, false)
	}
}

// look takes a point of the set, with the rows' slopes and the set's own gradient there, or with neither.
func (p *Plan) look(x, slopes, own []float64) {
	// A slope that is under this share of the weight decides nothing.
	const idle = 0.7
	w := p.whole
	if slopes == nil {
		slopes = p.slopes(x)
	}
	known := len(p.mark) > 0
	if known {
		vector.Axpy(p.mark, slopes, -1)
		p.way += math.Sqrt(vector.Dot(p.mark, p.mark))
	}
	p.seen, p.mark, p.stale = append(p.seen[:0], x...), append(p.mark[:0], slopes...), p.stale[:0]
	for _, i := range w.Live {
		if !p.inside[i] && !(known && math.Abs(p.g[i])+float64(w.Norms[i]*(p.way-p.read[i])) < idle*p.weight) {
			p.stale = append(p.stale, i)
			if !p.hasColumns() {
				break
			}
		}
	}
	p.exact = len(p.stale) > 0 && !p.hasColumns() || p.part.InNormalForm()
	if p.exact {
		p.pull(p.g, slopes)
		vector.Fill(p.read, p.way)
		return
	}
	if len(p.stale) > 0 {
		w.TransposedByColumns(p.g, slopes, p.stale)
	}
	for _, i := range p.stale {
		p.read[i] = p.way
	}
	if own == nil {
		_, own = p.part.LossAndGradient(x)
	}
	for k, i := range p.coordinates {
		p.g[i], p.read[i] = own[k], p.way
	}
}

// lookFirst looks from the whole's start, as if the intercepts had been fitted there.
func (p *Plan) lookFirst(start []float64) {
	w := p.whole
	p.seen, p.mark = p.seen[:0], p.mark[:0]
	if atZero := w.GradientAtZero(); atZero != nil && vector.Largest(start) == 0 {
		copy(p.g, atZero)
		if w.Intercept && w.Weights == nil {
			vector.Axpy(p.g, w.Sums(), -atZero[w.A.Cols]/float64(w.A.Rows))
		}
		return
	}
	slopes := w.SlopesAsRead(start)
	for class := range slices.Chunk(slopes, w.A.Rows) {
		mean := vector.Total(class) / float64(len(class))
		for j := 0; j < len(class) && w.Intercept && w.Weights == nil; j++ {
			class[j] -= mean
		}
	}
	w.TransposedAsRead(p.g, slopes, false)
}

// eachOutside visits the coordinates that the set lacks and whose slopes exceed a weight.
func (p *Plan) eachOutside(weight float64, visit func(i int, excess float64)) {
	for i, slope := range p.g[:p.whole.Penalised()] {
		if excess := math.Abs(slope) - weight; !(excess <= 0) && !p.inside[i] {
			visit(i, excess)
		}
	}
}

// GapOutside implements certificate.Outside.
func (p *Plan) GapOutside(x, slopes, own []float64) (gap float64) {
	p.look(x, slopes, own)
	p.eachOutside(p.weight, func(_ int, excess float64) { gap += float64(excess / (4 * p.whole.L2) * excess) })
	p.refuted = gap != 0
	return gap
}

// promises returns what the last look showed that F could gain, as the squares of its slopes for columns of
// length 1: inside the set, outside it, and for each unit by which the weight falls, squared.
func (p *Plan) promises(x []float64) (inside, outside, falling float64) {
	w := p.whole
	for k, i := range p.coordinates {
		l1, l2 := p.part.Penalties(k)
		if slope := (solvers.Term{L1: l1}).Slope(i, x[k], p.g[i]+float64(2*l2*x[k])); slope != 0 && w.Norms[i] > 0 {
			inside += float64(slope / w.Norms[i] * (slope / w.Norms[i]))
		}
		if x[k] != 0 && l1 > 0 && w.Norms[i] > 0 {
			falling += 1 / w.Norms[i] / w.Norms[i]
		}
	}
	p.eachOutside(p.weight, func(i int, excess float64) { outside += float64(excess / w.Norms[i] * (excess / w.Norms[i])) })
	return inside, outside, falling
}
