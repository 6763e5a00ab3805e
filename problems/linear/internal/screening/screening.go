// Package screening chooses working sets: the coordinates that are not 0, and those
// whose slopes are nearest to moving them (Johnson and Guestrin, ICML 2015).
package screening

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Screening follows one solve at a time.
type Screening struct {
	// part is the present working set, of those coordinates of the whole. It is nil if the solver has every column that matters.
	whole, part *objective.Objective
	coordinates []int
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

// New returns the screening of a whole model.
func New(whole *objective.Objective) *Screening { return &Screening{whole: whole} }

// Pays reports whether the model is sparse and wide enough for working sets.
func (s *Screening) Pays() bool {
	return s.whole.L1 > 0 && len(s.whole.Live) >= 2*firstWorkingSet*s.whole.Width() && s.whole.Strengths == nil
}

// Enter says which working set the solver has been given, if any.
func (s *Screening) Enter(part *objective.Objective, coordinates []int) {
	s.part, s.coordinates = part, coordinates
}

// look sets g for the slopes of the rows.
func (s *Screening) look(slopes []float64) {
	s.g = store.Resize(s.g, s.whole.Unknowns())
	s.whole.TransposedAsRead(s.g, slopes, false)
}

// eachOutside visits the columns that the part lacks and whose slopes exceed the L1 weight.
func (s *Screening) eachOutside(visit func(i int, excess float64)) {
	for i, slope := range s.g[:s.whole.Penalised()] {
		if excess := math.Abs(slope) - s.whole.L1; !(excess <= 0) {
			if _, inside := slices.BinarySearch(s.coordinates, i); !inside {
				visit(i, excess)
			}
		}
	}
}

// GapOutside returns what those columns add to the gap of a witness with the given slopes.
func (s *Screening) GapOutside(slopes []float64) (gap float64) {
	s.look(slopes)
	s.eachOutside(func(_ int, excess float64) { gap, s.refuted = gap+float64(excess/(4*s.whole.L2)*excess), true })
	return gap
}

// Complete implements solvers.Screening's.
func (s *Screening) Complete(x, g []float64) {
	if s.part != nil {
		s.whole.TransposedAsRead(g, s.part.SlopesAt(x), false)
	}
}

// Choose implements solvers.Screening's.
func (s *Screening) Choose(at *solvers.Iterate, last bool) []int {
	switch {
	case at.G == nil:
		s.size, s.sets = 0, 0
		s.look(s.whole.SlopesAsRead(at.X))
	case s.part == nil:
		return nil
	case s.refuted:
	case !last && at.K < s.due || !s.outgrown(at, last):
		return nil
	}
	s.began, s.due, s.refuted = at.K, at.K+patience, false
	s.sets++
	if at.G == nil {
		return s.likeliest(at.X)
	}
	s.x = store.Scatter(s.x, at.X, s.coordinates, s.whole.Unknowns())
	return s.likeliest(s.x)
}

// outgrown reports whether the columns outside promise a greater decrease than those inside.
func (s *Screening) outgrown(at *solvers.Iterate, last bool) bool {
	s.due = at.K + max(patience, (at.K-s.began)/2)
	s.look(s.part.SlopesAt(at.X))
	var inside, outside float64
	for k, i := range s.coordinates {
		l1, _ := s.whole.Penalties(i)
		if slope := (solvers.Term{L1: l1}).Slope(i, at.X[k], at.G[k]); slope != 0 && !last {
			inside += float64(slope / s.whole.Norms[i] * (slope / s.whole.Norms[i]))
		}
	}
	s.eachOutside(func(i int, excess float64) {
		outside += float64(excess / s.whole.Norms[i] * (excess / s.whole.Norms[i]))
	})
	return outside > inside
}

// likeliest returns the next working set, by the slopes in g. It has all of a column's coordinates or none.
func (s *Screening) likeliest(x []float64) []int {
	columns, width := s.likeliestColumns(x), s.whole.Width()
	if width == 1 {
		return columns
	}
	set := objective.ForClasses(columns, width)
	for p, column := range set {
		set[p] = column*width + p%width
	}
	return set
}

func (s *Screening) likeliestColumns(x []float64) (set []int) {
	// After so many sets each holds the one before, so that they cannot cycle.
	const freeSets = 12
	w, width := s.whole, s.whole.Width()
	for i := 0; i < len(x); i += width {
		kept := i == w.Penalised()
		for _, v := range x[i : i+width] {
			kept = kept || v != 0
		}
		if !kept && s.sets > freeSets {
			_, kept = slices.BinarySearch(s.coordinates, i)
		}
		if kept {
			set = append(set, i/width)
		}
	}
	if full := 8*len(set) > 7*s.size; full || s.sets > freeSets {
		s.size = max(2*len(set), firstWorkingSet)
	} else {
		s.size = max(int(spare*float64(len(set))), firstWorkingSet)
	}
	if 4*s.size*width > 3*len(w.Live) {
		return s.withAll(set)
	}
	room, bar := max(s.size-len(set), 1), math.Inf(1)
	best := s.candidates[:0]
	prune := func() {
		slices.SortFunc(best, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.margin, b.margin), a.column-b.column) })
		if len(best) > room {
			best, bar = best[:room], best[room].margin
		}
	}
	for p := 0; p < len(w.Live); p += width {
		i, steepest := w.Live[p], 0.0
		for _, slope := range s.g[i : i+width] {
			steepest = max(steepest, math.Abs(slope))
		}
		margin := (w.L1 - steepest) / w.Norms[i]
		if !(margin < bar) {
			continue
		} else if _, kept := slices.BinarySearch(set, i/width); !kept {
			best = append(best, candidate{i / width, margin})
		}
		if len(best) == 2*room+1 {
			prune()
		}
	}
	prune()
	for _, c := range best {
		set = append(set, c.column)
	}
	s.candidates = best
	if !s.repaysCopy(set) {
		return s.withAll(set)
	}
	slices.Sort(set)
	return set
}

// withAll adds every column that is not empty.
func (s *Screening) withAll(set []int) []int {
	for p, width := 0, s.whole.Width(); p < len(s.whole.Live); p += width {
		set = append(set, s.whole.Live[p]/width)
	}
	return slices.Compact(slices.Sorted(slices.Values(set)))
}

// repaysCopy reports whether a set spares a third of an iteration's work. A few full columns beside a category's many levels spare none.
func (s *Screening) repaysCopy(set []int) bool {
	const history = 50 // the cost of a coordinate, in cells read
	w, cells := s.whole, 0
	if !w.A.Sparse() {
		return true
	}
	for _, column := range set {
		if column < w.A.Cols {
			cells += int(w.Counts()[column])
		}
	}
	return 3*(cells+history*len(set)) < 2*(len(w.A.Index)+history*len(w.Live)/w.Width())
}
