package solvers

import (
	"errors"
	"fmt"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Penalty is a term that is not smooth, known by its proximal map. A set is the penalty that is 0
// inside it and +Inf outside. The callbacks see only the coordinates that are not Unpenalised.
type Penalty struct {
	Name string
	// Size is the number of coordinates that it takes, or 0 for any.
	Size int
	// Convex and Set are claims, on which a certificate and a projection rest.
	Convex, Set bool

	Value func(x []float64) float64
	// Prox writes to out, which is not v, a minimiser of Value(z) + ‖z − v‖²/(2t).
	Prox func(v []float64, t float64, out []float64)
	// ProxOfOne, when set, is Prox for one coordinate of a penalty that is a sum over them.
	ProxOfOne func(v, t float64) float64
	// LMO, when set, writes the point of a bounded set that minimises g·z.
	LMO func(g, out []float64)
	// Conjugate, when set, returns the greatest u·z − Value(z).
	Conjugate func(u []float64) float64

	// TakeCaps, when set, counts the while loops in its formulas that their cap has ended since the last call.
	TakeCaps func() int

	// Params and Groups of a spec's penalty are as they were given, for a trace to record.
	Params map[string]any
	Groups []float64
}

// PenaltyMethod is a penalty spec's formulas, compiled or interpreted, for a group of one size.
type PenaltyMethod interface {
	Allocate(n int)
	// Penalty and Conjugate set Value. Prox and Lmo set Out.
	Penalty(w *PenaltyWork)
	Prox(w *PenaltyWork)
	Lmo(w *PenaltyWork)
	Conjugate(w *PenaltyWork)
}

// PenaltyWork holds a PenaltyMethod's argument, which formulas call x, v, g or u, and its result.
type PenaltyWork struct {
	In, Out  []float64
	T, Value float64
	Caps     float64
}

// PenaltyTraits say what a penalty spec states.
type PenaltyTraits struct {
	// Grouped says that it means nothing without groups, and Separable that its prox works coordinate by coordinate.
	Convex, Set, Grouped, Separable bool
	LMO, Conjugate                  bool
}

// PenaltyKind describes a compiled penalty spec, and makes penalties from it.
type PenaltyKind struct {
	Name, Doc string
	// Hash identifies the spec's content.
	Hash string
	PenaltyTraits
	Params []Param
	Build  func(Values) PenaltyMethod
}

// New makes the penalty of n coordinates, with the given parameters and defaults for the rest. It serves one solve at a time.
// Coordinates with equal labels in groups form a group, and the penalty is the sum over the groups. With no labels all are one.
func (k *PenaltyKind) New(n int, set map[string]any, groups []float64) (*Penalty, error) {
	values, err := Resolve(k.Params, set)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the penalty %s: %w", k.Name, err)
	case n < 1:
		return nil, fmt.Errorf("the penalty %s has no coordinate to act on", k.Name)
	case groups == nil && k.Grouped:
		return nil, fmt.Errorf("the penalty %s needs groups: a label for each of the %d coordinates, such as 1,1,2", k.Name, n)
	case groups != nil && len(groups) != n:
		return nil, fmt.Errorf("the groups list %d numbers, but need one for each of the %d penalised coordinates", len(groups), n)
	case !fmath.AllFinite(groups):
		return nil, errors.New("the label of a group must be a finite number")
	}
	all := newGrouping(n, groups, func() PenaltyMethod { return k.Build(values) })
	p := &Penalty{Name: k.Name, Size: n, Convex: k.Convex, Set: k.Set, Params: set, Groups: groups}
	p.Value = func(x []float64) float64 { return all.apply(PenaltyMethod.Penalty, x, 0, nil) }
	p.Prox = func(v []float64, t float64, out []float64) { all.apply(PenaltyMethod.Prox, v, t, out) }
	if k.LMO {
		p.LMO = func(g, out []float64) { all.apply(PenaltyMethod.Lmo, g, 0, out) }
	}
	if k.Conjugate {
		p.Conjugate = func(u []float64) float64 { return all.apply(PenaltyMethod.Conjugate, u, 0, nil) }
	}
	w := &PenaltyWork{In: make([]float64, 1), Out: make([]float64, 1)}
	p.TakeCaps = func() (caps int) {
		caps, w.Caps, all.work.Caps = int(w.Caps+all.work.Caps), 0, 0
		return caps
	}
	if k.Separable {
		one := k.Build(values)
		one.Allocate(1)
		p.ProxOfOne = func(v, t float64) float64 {
			w.In[0], w.T = v, t
			one.Prox(w)
			return w.Out[0]
		}
	}
	return p, nil
}

// grouping applies a penalty's formulas to each group.
type grouping struct {
	groups  []group
	work    PenaltyWork
	in, out []float64
}

// group has a method that it shares with all others of its size.
type group struct {
	coordinates []int
	method      PenaltyMethod
}

func newGrouping(n int, labels []float64, build func() PenaltyMethod) *grouping {
	all, places := &grouping{in: make([]float64, n), out: make([]float64, n)}, map[float64]int{}
	if labels == nil {
		labels = all.in
	}
	for i, label := range labels {
		if _, known := places[label]; !known {
			places[label], all.groups = len(all.groups), append(all.groups, group{})
		}
		g := &all.groups[places[label]]
		g.coordinates = append(g.coordinates, i)
	}
	methods := map[int]PenaltyMethod{}
	for i, g := range all.groups {
		size := len(g.coordinates)
		if methods[size] == nil {
			methods[size] = build()
			methods[size].Allocate(size)
		}
		all.groups[i].method = methods[size]
	}
	return all
}

// apply runs one formula on each group of in. It returns the sum of the values, and writes the vectors to out unless that is nil.
func (all *grouping) apply(formula func(PenaltyMethod, *PenaltyWork), in []float64, t float64, out []float64) (total float64) {
	w := &all.work
	for _, g := range all.groups {
		first, size := g.coordinates[0], len(g.coordinates)
		if g.coordinates[size-1] == first+size-1 { // they lie side by side, and need no copy
			w.In, w.Out, w.T = in[first:][:size], nil, t
			if out != nil {
				w.Out = out[first:][:size]
			}
			formula(g.method, w)
		} else {
			w.In, w.Out, w.T = store.Gather(all.in, in, g.coordinates), all.out[:size], t
			formula(g.method, w)
			for k := 0; k < size && out != nil; k++ {
				out[g.coordinates[k]] = w.Out[k]
			}
		}
		total += w.Value
	}
	return total
}
