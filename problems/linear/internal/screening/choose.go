package screening

import (
	"math"
	"slices"

	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

const (
	// After freeSets at one weight each set holds the one before, so that they cannot cycle.
	freeSets = 12
	// A column is a candidate if its slope is near the weight, or even far from it if more columns cost next to nothing.
	near, far = 0.75, 0.5
)

// candidate is a column, and how far its slope is past the L1 weight, for its length.
type candidate struct {
	column  int
	promise float64
}

// steepest returns the greatest size of a column's slopes, at the last look.
func (p *Plan) steepest(column int) (size float64) {
	width := p.whole.Width()
	for _, slope := range p.g[column*width:][:width] {
		size = max(size, math.Abs(slope))
	}
	return size
}

// choose returns the columns of the next set for the whole's x. It has all that are not 0.
func (p *Plan) choose(x []float64) (set []int) {
	w, width := p.whole, p.whole.Width()
	least := fmath.If(p.formsGramAnew(), far, near) * p.weight
	p.candidates = p.candidates[:0]
	for i := 0; i < w.Penalised(); i++ {
		if x[i] == 0 && math.Abs(p.g[i]) < least && (p.sets <= freeSets || !p.inside[i]) {
			continue
		}
		column := i / width
		i = column*width + width - 1
		if p.sets > freeSets && p.inside[i] || slices.ContainsFunc(x[column*width:][:width], func(v float64) bool { return v != 0 }) {
			set = append(set, column)
		} else {
			p.candidates = append(p.candidates, candidate{column, (p.steepest(column) - p.weight) / w.Norms[i]})
		}
	}
	bar := p.bar(max(len(set), p.leastRoom()))
	for _, c := range p.candidates {
		if !(c.promise < bar) {
			set = append(set, c.column)
		}
	}
	// The last few columns cost less than looking at them would.
	if 4*len(set)*width > 3*len(w.Live) {
		set = append(set, w.ColumnsOf(w.Live)...)
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// bloated reports whether most of an iteration's work goes on coordinates that are 0, and that the last look found far from moving.
func (p *Plan) bloated(x []float64) bool {
	if p.part.InNormalForm() || !p.part.IsView() || p.sets > freeSets {
		return false
	}
	kept := p.stale[:0]
	for k, i := range p.coordinates[:p.part.A.Cols] {
		if x[k] != 0 || math.Abs(p.g[i]) >= near*p.weight {
			kept = append(kept, i)
		}
	}
	spared := float64(p.part.Pass()*(1-float64(p.whole.CellsIn(kept))/float64(p.part.Cells))) + float64(p.perCoordinate()*float64(p.part.A.Cols-len(kept)))
	return spared > p.step()/2
}

// formsGramAnew reports whether each set takes a pass over the rows for its AᵀA, the work of which barely depends on its size.
func (p *Plan) formsGramAnew() bool { return p.whole.Loss.Quadratic && p.whole.HasShortRows() }

// leastRoom is the number of columns on which an iteration costs a small part of a look.
func (p *Plan) leastRoom() int {
	const fewest, denseSteps, sparseSteps = 64, 16, 4
	w := p.whole
	each := float64(p.perCoordinate() * float64(w.Width()))
	if !w.A.Sparse() {
		return max(int(p.Look()/(w.Pass()*float64(w.Width())/float64(len(w.Live))+each)/denseSteps), fewest)
	}
	// The first few sparse columns hold most of the cells, so more add little but the method's own work.
	room := p.Look() / each / sparseSteps
	if p.formsGramAnew() { // which then takes a quarter of the data's space
		room = min(room, math.Sqrt(float64(w.Cells))/2)
	}
	return max(int(room), fewest)
}

// bar returns about the least promise of the best so many candidates. It goes by a sample.
func (p *Plan) bar(count int) float64 {
	const enough = 32
	stride := max(count/enough, 1)
	p.sample = p.sample[:0]
	for k := 0; k < len(p.candidates); k += stride {
		p.sample = append(p.sample, p.candidates[k].promise)
	}
	if len(p.sample) <= count/stride {
		return math.Inf(-1)
	}
	slices.Sort(p.sample)
	return p.sample[len(p.sample)-count/stride]
}

// coordinatesOf returns all those of some columns, and the intercepts.
func (p *Plan) coordinatesOf(columns []int) []int {
	w := p.whole
	if w.Intercept {
		columns = append(columns, w.A.Cols)
	}
	set := objective.ForClasses(columns, w.Width())
	for k, column := range set {
		set[k] = column*w.Width() + k%w.Width()
	}
	return set
}
