package traits

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec/formula"
)

// table is a least squares problem whose rows disagree, so that a batch's gradient does not vanish at the answer.
// Each row's loss is factor·(a·x − b)²/2 + offset.
type table struct {
	a                  [][]float64
	b, answer, start   []float64
	factor, offset, l2 float64
	solvers.Term
	// source is the table that this one restates in a frame, or nil.
	source *table
}

// tabular reports whether the spec's driver makes passes over a linear model.
func (l *lab) tabular() bool {
	return l.spec.Driver == solvers.RowsDriver || l.spec.Driver == solvers.CoordinatesDriver
}

// newTable returns one with what the spec assumes.
func (l *lab) newTable(seed uint64) *table {
	const blocks, n = 6, 4
	r, t := fmath.NewRand(seed), &table{factor: 1}
	for range n {
		t.answer, t.start = append(t.answer, r.Normal()), append(t.start, r.Normal())
	}
	for block := range uint64(blocks) {
		for _, row := range objectives.Rotation(seed*blocks+block, n) {
			row[0] *= 0.7
			// One pass over orthogonal columns would reach the answer.
			if l.spec.Driver == solvers.CoordinatesDriver {
				floats.AddConst(floats.Sum(row)/3, row)
			}
			// The two errors cancel.
			miss := 0.3 * r.Normal()
			t.a, t.b = append(t.a, row, row), append(t.b, floats.Dot(row, t.answer)+miss, floats.Dot(row, t.answer)-miss)
		}
	}
	if l.spec.Compact {
		t.Lower, t.Upper = slices.Repeat([]float64{-8}, n), slices.Repeat([]float64{9}, n)
	}
	if l.spec.Ridge {
		t.l2, t.answer = 2, nil
		t.answer = t.whole().Minimiser()
	}
	return t
}

func (t *table) loss(z, b float64) float64      { return t.factor*(z-b)*(z-b)/2 + t.offset }
func (t *table) conjugate(u, b float64) float64 { return u*(u/(2*t.factor)+b) - t.offset }
func (t *table) slope(z, b float64) float64     { return t.factor * (z - b) }

func (t *table) name() string {
	if t.Penalty != nil {
		return "a small least squares problem under " + t.Penalty.Name
	}
	return "a small least squares problem"
}

// whole returns the sum over the rows.
func (t *table) whole() objectives.Case {
	return objectives.Case{Name: t.name(), Start: t.start, Answer: t.answer, Term: t.Term, F: func(x, g, h []float64) (f float64) {
		for j, row := range t.a {
			z := floats.Dot(row, x)
			f += t.loss(z, t.b[j])
			floats.AddScaled(g, t.slope(z, t.b[j]), row)
			for i, cell := range row {
				floats.AddScaled(h[i*len(x):][:len(x)], t.factor*cell, row)
			}
		}
		for i, v := range x {
			f, g[i], h[i*len(x)+i] = f+t.l2*v*v, g[i]+2*t.l2*v, h[i*len(x)+i]+2*t.l2
		}
		return f
	}}
}

// optimum returns the least objective.
func (t *table) optimum() float64 {
	if t.source != nil {
		return t.factor*t.source.optimum() + t.offset*float64(len(t.a))
	}
	c := t.whole()
	if t.L1 > 0 || t.Lower != nil || t.Penalty != nil {
		c.Answer = nil
	}
	x := c.Minimiser()
	f, _, _ := c.Eval(x)
	return f + t.Value(x)
}

// in returns the table as it is in a frame.
func (t *table) in(f frame) *table {
	image := &table{source: t, start: f.point(t.start), factor: f.factor, offset: f.offset, l2: f.scalar(t.l2, unit{-2, 1})}
	image.L1, image.Penalty = f.scalar(t.L1, unit{-1, 1}), f.penalty(t.Penalty)
	image.Lower, image.Upper = f.bounds(t.Lower, t.Upper)
	for j, row := range t.a {
		image.a = append(image.a, f.vector(row, unit{x: -1}))
		image.b = append(image.b, t.b[j]+floats.Dot(image.a[j], f.shift))
	}
	return image
}

// keepsForm reports whether the table's terms do so in a frame. A problem has one L1 weight, and one L2 weight, for all its unknowns.
func (t *table) keepsForm(f frame) bool {
	even := f.even()
	return (t.L1 == 0 && t.Penalty == nil || even && !f.mixes) && (t.l2 == 0 || even && floats.Norm(f.shift, 1) == 0) && (t.Lower == nil || !f.mixes)
}

// sweep is solve for a method whose steps are passes over the rows or the coordinates.
func (l *lab) sweep(m *interp.Machine, t *table, start []float64, epochs int, goesOn func(*solvers.Iterate) bool) {
	p := t.whole().Problem(func([]float64) {})
	p.Rows = &solvers.RowSum{
		A: &solvers.Matrix{Rows: len(t.a), Cols: len(start), Dense: slices.Concat(t.a...)}, B: t.b,
		Loss: t.loss, Slope: t.slope, Conjugate: t.conjugate, L2: t.l2, Bend: func(_, _ float64) float64 { return t.factor },
	}
	p.Quadratic = &solvers.Quadratic{Rows: p.Rows, Bends: []float64{t.factor}}
	if l.spec.Optimum {
		p.Optimum = new(t.optimum())
	}
	solver, err := m.Solver(l.values)
	if err == nil {
		l.solve(solver, p, start, epochs, goesOn)
	}
}

// rowsInvariances compares whole solves. With no search to correct it, a rows method depends on its starting state for good.
func (l *lab) rowsInvariances() {
	const epochs = 3
	passes := "epochs"
	if l.spec.Driver == solvers.CoordinatesDriver {
		passes = "passes"
	}
	evaluated := map[*formula.Expr]bool{}
	end := func(m *interp.Machine, t *table, f frame) (x []float64) {
		image := t.in(f)
		l.sweep(l.metered(m, func(e *formula.Expr) { evaluated[e] = true }), image, image.start, epochs, func(it *solvers.Iterate) bool {
			x = f.back(it.X)
			return true
		})
		return x
	}
	tables := []*table{l.newTable(l.seed)}
	if l.spec.L1 {
		tables = append(tables, l.newTable(l.seed+1))
		tables[1].L1 = 2
	}
	last := l.newTable(l.seed + 2)
	if c, is := l.penalised(last.whole(), 2); is {
		last.Term = c.Term
		tables = append(tables, last)
	}
	findings := make([][]Finding, len(invariances))
	for _, t := range tables {
		plain := identity(len(t.start))
		want := end(interp.NewMachine(l.spec, l.values), t, plain)
		miss := func(m *interp.Machine, f frame) float64 {
			if got := end(m, t, f); got != nil && want != nil {
				return floats.Distance(got, want, 2) / floats.Distance(want, t.start, 2)
			}
			return math.NaN()
		}
		noise := miss(interp.NewEnsemble(l.spec, l.values)[1], plain)
		for i, inv := range invariances {
			for _, change := range inv.changes {
				f := identity(len(t.start))
				change(&f)
				found := unknown("its steps do not stand clear of rounding")
				if !t.keepsForm(f) {
					found = unknown("the term that it assumes does not keep its form")
				} else if noise <= quiet {
					found = has
					if off := miss(interp.NewMachine(l.spec, l.values), f); !(off <= fmath.If(inv.loose, guarded, differs)) {
						found = lacks("on %s, %d %s change by %.2g of their move", t.name(), epochs, passes, off)
					}
				}
				if findings[i] = append(findings[i], found); found.Outcome == evidence.Refuted {
					break
				}
			}
		}
	}
	units := l.inferUnits(func(e *formula.Expr) bool { return evaluated[e] })
	for i, inv := range invariances {
		if !inv.uncarried {
			l.profile[inv.trait] = units.explain(all(findings[i]...), inv)
		}
	}
}
