package mixture

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// point is an x, with each component's fields as slices of it.
type point struct {
	x      []float64
	fields [][][]float64
}

func (p *point) resize(fields []Field, k, n int) {
	size := k
	for _, f := range fields {
		size += f.Copies(k) * f.Len(n)
	}
	p.x, p.fields = store.Resize(p.x, size), store.Resize(p.fields, k)
	rest := Arena{rest: p.x[k:]}
	for i, f := range fields {
		for c := range p.fields {
			if c < f.Copies(k) {
				p.fields[c] = append(p.fields[c][:i], rest.Take(f.Len(n)))
			} else {
				p.fields[c] = append(p.fields[c][:i], p.fields[0][i])
			}
		}
	}
}

// begin lays out the data and the storage, and puts the start in s.now.
func (s *Solver) begin(m *solvers.Mixture, start []float64, seed uint64, threads int) error {
	a, k := m.Data, m.Components
	missing, err := inspect(a, s.family)
	if err != nil {
		return err
	}
	if k < 1 || k > a.Rows {
		return fmt.Errorf("the number of components must be from 1 to the number of rows, %d, not %d", a.Rows, k)
	}
	form, sparse, cells := s.family.Complete, s.family.Sparse && !missing, a.Rows*a.Cols
	if missing {
		form = s.family.Missing
	}
	if sparse {
		s.rows.convert(a, true)
		cells = len(s.rows.matrix.Index)
	}
	values := s.sweeper.plan(form, k, a.Rows, a.Cols, cells, threads)
	for _, f := range s.family.Fields {
		values += float64(3 * float64(k) * float64(f.Len(a.Cols)))
	}
	if !sparse && a.Sparse() {
		values += 2 * float64(cells)
	}
	if bytes := 8 * values; bytes > solvers.MatrixLimit {
		return fmt.Errorf("%d components on %d rows and %d columns need %.1f GiB, past the limit of %d GiB; "+
			"use fewer, or a solver with diagonal matrices or sparse storage", k, a.Rows, a.Cols, bytes/(1<<30), solvers.MatrixLimit>>30)
	}
	if !sparse {
		s.rows.convert(a, false)
	}
	s.rows.cut(missing)
	if err := s.rows.summarise(); err != nil {
		return err
	}
	if !s.family.Sparse {
		s.rows.capVariances()
	}
	s.sweeper.allocate(&s.rows, form, k, threads)
	s.now.resize(s.family.Fields, k, a.Cols)
	s.next.resize(s.family.Fields, k, a.Cols)
	s.random = *fmath.NewRand(seed)

	switch {
	case !fmath.AllFinite(start):
		return errors.New("the start must be finite")
	case len(start) == len(s.now.x):
		copy(s.now.x, start)
		return s.admit()
	case len(start) != 0 && len(start) != k*a.Cols:
		return fmt.Errorf("the start has %d values, but needs %d: a centre for each of %d components in %d columns; or %d: their weights and all their parameters",
			len(start), k*a.Cols, k, a.Cols, len(s.now.x))
	}
	s.seed(start, firstDraws)
	return nil
}

// seed starts the components at the given centres, or at drawn ones if there are none.
func (s *Solver) seed(centres []float64, draws int) {
	s.seeder.prepare(&s.rows, len(s.sweeper.components), &s.random)
	if copy(s.seeder.centres, centres) == 0 {
		s.seeder.draw(&s.random, draws)
	}
	s.seeder.assign()
	s.seeder.measure()
	copy(s.now.x, s.seeder.shares)
	for k, c := range s.sweeper.components {
		c.Start(s.seeder.centre(k), s.seeder.spread, s.now.fields[k])
	}
}

// admit checks a given x. It rescales weights that were written to a few digits.
func (s *Solver) admit() error {
	weights, n := s.now.x[:len(s.now.fields)], s.rows.N
	excess := math.Abs(total(weights) - 1)
	if slices.Min(weights) < 0 || excess > 0.02 {
		return fmt.Errorf("the first %d values are weights, which must be at least 0 and add up to 1, not %v", len(weights), weights)
	}
	if excess > 1e-14 {
		normalise(weights)
	}
	for k, fields := range s.now.fields {
		for f, m := range fields {
			for i := 0; s.family.Fields[f].Rank == 2 && i < n; i++ {
				for j := range i {
					if math.Abs(m[i*n+j]-m[j*n+i]) > 1e-6*math.Sqrt(math.Abs(m[i*n+i]))*math.Sqrt(math.Abs(m[j*n+j])) {
						return fmt.Errorf("%s of component %d is not symmetric", s.family.Fields[f].Name, k+1)
					}
				}
			}
		}
	}
	return nil
}
