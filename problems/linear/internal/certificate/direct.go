package certificate

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers/rt/store"
)

// direct holds the Hessian over the columns likely to matter, and its Cholesky
// factor over the face. Both serve several steps.
type direct struct {
	most    int       // columns that there is room for
	columns []int     // ascending
	gram    []float64 // packed
	cost    float64   // of making both
	// stiffness is added to the ridge.
	stiffness float64
	made      float64 // the effort spent when they were made

	factor   definite.Cholesky
	order    []int // the position in columns of each row of the factor
	waiting  []bool
	solution []float64
}

// allocate makes room for as many columns as could be factorised at the cost of
// a long solve: 512 at least, and 2,048 at most.
func (f *direct) allocate(n int, pass float64) {
	f.most = 512
	for f.most < standardise.MostFactorised && definite.FactorWork(f.most) < 100*pass {
		f.most += 128
	}
	f.most = min(f.most, n)
	f.columns, f.order = make([]int, 0, f.most), make([]int, 0, f.most)
	f.waiting, f.solution = make([]bool, f.most), make([]float64, f.most)
}

// inherit takes another's storage.
func (f *direct) inherit(other *direct) { f.gram, f.factor = other.gram, other.factor }

// covers reports whether the Hessian at hand has all those columns.
func (f *direct) covers(face []int) bool { return f.mark(face) && len(f.columns) > 0 }

// solveDirectly sets d to the least point of the quadratic model on the face: it
// follows the Newton step until a coordinate reaches zero or a bound, holds that there, and
// goes on. It reports false if a factor would cost too much.
func (s *newton) solveDirectly(limit float64) bool {
	f, x := &s.direct, s.w.x
	if len(s.face) > f.most || !s.prepare(limit) {
		return false
	}
	for left := 1.0; len(f.order) > 0; {
		step := f.solution[:len(f.order)]
		for k, p := range f.order {
			step[k] = -left * s.residual[f.columns[p]]
		}
		f.factor.Solve(step)
		*s.spent += float64(len(step) * (len(step) + 100) / 2)
		t, blocked := 1.0, -1
		for k, p := range f.order {
			if i := f.columns[p]; step[k] != 0 {
				if room := (s.wall(i, step[k]) - (x[i] + s.d[i])) / step[k]; room < t {
					t, blocked = max(room, 0), k
				}
			}
		}
		for k, p := range f.order {
			s.d[f.columns[p]] += float64(t * step[k])
		}
		// While the face has more coordinates than there are rows, a step cut short gains nothing that lasts.
		if blocked < 0 || s.kept && *s.spent > limit && left < 1 && len(f.order) <= s.Observed {
			break
		}
		// All that could not move at all leave together, which saves a solve for each.
		for k, p := range slices.Backward(f.order) {
			if i := f.columns[p]; k == blocked || t == 0 && s.kept && step[k] != 0 && x[i]+s.d[i] == s.wall(i, step[k]) {
				s.d[i] = s.wall(i, step[k]) - x[i]
				f.drop(k)
			}
		}
		left *= 1 - t
	}
	return true
}

// stiffen raises the ridge, and reports false if it is large already. A singular Hessian needs
// that if its own cells have lost digits, as those of a class that is all but certain do.
func (f *direct) stiffen() bool {
	const least, most = 1e-11, 1e-5
	f.stiffness = min(max(1e3*f.stiffness, least), 2*most)
	return f.stiffness <= most
}

func (f *direct) drop(k int) {
	f.factor.Remove(k)
	f.order = slices.Delete(f.order, k, k+1)
}

// prepare brings the factor into line with the face. It makes the Hessian anew
// when that lacks a column, or when steps with it have cost as much as it did.
func (s *newton) prepare(limit float64) bool {
	f := &s.direct
	if stale := *s.spent-f.made > f.cost && !s.Loss.Quadratic; stale || !f.mark(s.face) {
		if !s.remake(limit) {
			return false
		}
		f.mark(s.face)
	}
	for k, p := range slices.Backward(f.order) {
		if !f.waiting[p] {
			f.drop(k)
		}
		f.waiting[p] = false
	}
	known := len(f.order)
	for p := range f.columns {
		if f.waiting[p] {
			f.order = append(f.order, p)
		}
	}
	// Small coordinates are the likeliest to leave, which costs least at the end.
	weight := func(p int) float64 { return math.Abs(s.w.x[f.columns[p]]) * s.Norms[f.columns[p]] }
	slices.SortFunc(f.order[known:], func(p, q int) int { return cmp.Or(cmp.Compare(weight(q), weight(p)), p-q) })
	for k := known; k < len(f.order); k++ {
		row, p := f.factor.Row(k), f.order[k]
		for l, q := range f.order[:k+1] {
			row[l] = f.gram[definite.RowStart(max(p, q), definite.Packed)+min(p, q)]
		}
	}
	f.factor.Extend(len(f.order))
	return true
}

// mark sets waiting for the face's columns, and reports whether all are there.
func (f *direct) mark(face []int) bool {
	for p, i := range f.columns {
		f.waiting[p] = len(face) > 0 && face[0] == i
		if f.waiting[p] {
			face = face[1:]
		}
	}
	return len(face) == 0
}

// remake forms the Hessian over the face and the columns close to joining it.
func (s *newton) remake(limit float64) bool {
	const near = 0.95
	f, face := &s.direct, s.face
	f.columns, f.order, f.factor.Size = f.columns[:0], f.order[:0], 0
	if *s.spent+definite.FactorWork(len(face)) > limit {
		return false
	}
	// A few more columns cost little, and spare making it again.
	few := len(s.Live) <= len(face)+len(face)/4+8
	for _, i := range s.Live {
		if len(face) > 0 && face[0] == i {
			f.columns, face = append(f.columns, i), face[1:]
		} else if (few || math.Abs(s.w.c[i]) > near*s.L1) && len(f.columns)+len(face) < f.most {
			f.columns = append(f.columns, i)
		}
	}
	f.cost = s.HessianCost(f.columns) + definite.FactorWork(len(s.face))
	if *s.spent+f.cost > limit {
		s.forget()
		return false
	}
	*s.spent += f.cost
	f.made = *s.spent
	f.gram = store.Resize(f.gram, definite.RowStart(len(f.columns), definite.Packed))
	clear(f.gram)
	f.factor.Allocate(len(f.columns))
	s.HessianOver(f.gram, definite.Packed, f.columns, &s.w.Scores)
	// A ridge the size of the factorisation's rounding keeps a singular Hessian definite.
	typical, ridge := s.TypicalBend(s.w.Bend), 1+float64(float64(len(f.columns)+64)*vector.Eps)+f.stiffness
	for p, i := range f.columns {
		cell := &f.gram[definite.RowStart(p, definite.Packed)+p]
		*cell = ridge * s.SafeDiagonal(i, *cell, typical)
	}
	return true
}
