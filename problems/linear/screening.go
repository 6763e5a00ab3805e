package linear

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// screening chooses working sets: the coordinates that are not 0, and those
// whose slopes are nearest to moving them (Johnson and Guestrin, ICML 2015).
type screening struct {
	// g is Aᵀ·slope over every column, when they were last looked at. x is the whole iterate, when a set was last chosen.
	g, x []float64
	// size is that of the working set, which began at the iteration began. The other columns are next looked at in the iteration due.
	size, began, due, sets int
	// refuted says that they have spoilt a certificate's bound.
	refuted    bool
	candidates []candidate
}

// candidate is a column, and how far its slope is from the L1 weight, for its length.
type candidate struct {
	column int
	margin float64
}

const (
	// firstWorkingSet is the least size. A new set is twice as large as the
	// coordinates that are not 0 if those had filled the last one, and else spare times as large.
	firstWorkingSet, spare = 256, 1.4
	// patience is the fewest iterations between two looks at the other columns, each of which costs a pass over them.
	patience = 8
)

// look sets g for the slopes of the rows.
func (f *focus) look(slopes []float64) {
	f.g = store.Resize(f.g, f.whole.Unknowns())
	f.whole.sumRows(f.g, slopes, false)
}

// lookAt is look at a point of the part.
func (f *focus) lookAt(x []float64) {
	f.part.score(&f.part.at, x)
	f.look(f.part.at.slope)
}

// eachOutside visits the columns that the part lacks and whose slopes exceed the L1 weight.
func (f *focus) eachOutside(visit func(i int, excess float64)) {
	for i, slope := range f.g[:f.whole.A.Cols] {
		if excess := math.Abs(slope) - f.whole.L1; !(excess <= 0) {
			if _, inside := slices.BinarySearch(f.part.coordinates, i); !inside {
				visit(i, excess)
			}
		}
	}
}

// gapOutside returns what those columns add to the gap of a witness with the given slopes.
func (f *focus) gapOutside(slopes []float64) (gap float64) {
	f.look(slopes)
	f.eachOutside(func(_ int, excess float64) { gap, f.refuted = gap+float64(excess/(4*f.whole.L2)*excess), true })
	return gap
}

func (f *focus) complete(x, g []float64) {
	if f.isWorkingSet(f.part) {
		f.part.score(&f.part.at, x)
		f.whole.sumRows(g, f.part.at.slope, false)
	}
}

// choose implements solvers.Screening.
func (f *focus) choose(at *solvers.Iterate, last bool) []int {
	switch w := f.whole; {
	case at.G == nil:
		f.size, f.sets = 0, 0
		w.expansion.note(nil)
		clear(w.at.z)
		if slices.ContainsFunc(at.X, func(x float64) bool { return x != 0 }) {
			fill(w.at.z, fmath.If(w.Intercept, at.X[len(at.X)-1], 0))
			for panel := range w.asRead.panels.count() {
				w.asRead.multiply(panel, w.at.z, at.X)
			}
		}
		w.Loss.Sum(w.at.z, w.B, w.at.slope)
		f.look(w.at.slope)
	case !f.isWorkingSet(f.part):
		return nil
	case f.refuted:
	case !last && at.K < f.due || !f.outgrown(at, last):
		return nil
	}
	f.began, f.due, f.refuted = at.K, at.K+patience, false
	f.sets++
	if at.G == nil {
		return f.likeliest(at.X)
	}
	f.x = store.Scatter(f.x, at.X, f.part.coordinates, f.whole.Unknowns())
	return f.likeliest(f.x)
}

// outgrown reports whether the columns outside promise a greater decrease than those inside.
func (f *focus) outgrown(at *solvers.Iterate, last bool) bool {
	f.due = at.K + max(patience, (at.K-f.began)/2)
	f.lookAt(at.X)
	var inside, outside float64
	for k, i := range f.part.coordinates {
		l1, _ := f.whole.penalties(i)
		if _, slope := orthant(at.X[k], at.G[k], l1); slope != 0 && !last {
			inside += float64(slope / f.whole.norms[i] * (slope / f.whole.norms[i]))
		}
	}
	f.eachOutside(func(i int, excess float64) {
		outside += float64(excess / f.whole.norms[i] * (excess / f.whole.norms[i]))
	})
	return outside > inside
}

// likeliest returns the next working set, by the slopes in g.
func (f *focus) likeliest(x []float64) (set []int) {
	// After so many sets each holds the one before, so that they cannot cycle.
	const freeSets = 12
	w := f.whole
	kept := func(i int) bool {
		if x[i] != 0 || i == w.A.Cols || f.sets <= freeSets {
			return x[i] != 0 || i == w.A.Cols
		}
		_, inside := slices.BinarySearch(f.part.coordinates, i)
		return inside
	}
	for i := range x {
		if kept(i) {
			set = append(set, i)
		}
	}
	if full := 8*len(set) > 7*f.size; full || f.sets > freeSets {
		f.size = max(2*len(set), firstWorkingSet)
	} else {
		f.size = max(int(spare*float64(len(set))), firstWorkingSet)
	}
	if 4*f.size > 3*len(w.live) {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(set, w.live))))
	}
	room, bar := max(f.size-len(set), 1), math.Inf(1)
	best := f.candidates[:0]
	prune := func() {
		slices.SortFunc(best, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.margin, b.margin), a.column-b.column) })
		if len(best) > room {
			best, bar = best[:room], best[room].margin
		}
	}
	for _, i := range w.live {
		if margin := (f.whole.L1 - math.Abs(f.g[i])) / w.norms[i]; margin < bar && !kept(i) {
			if best = append(best, candidate{i, margin}); len(best) == 2*room+1 {
				prune()
			}
		}
	}
	prune()
	for _, c := range best {
		set = append(set, c.column)
	}
	f.candidates = best
	slices.Sort(set)
	return set
}
