package em

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/mixture"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// textbook is EM as the textbook has it, on a spec's interpreted formulas. It
// shares no arithmetic with the driver.
type textbook struct {
	spec     *spec.Solver
	values   solvers.Values
	rows     [][]float64
	machines interp.Ensemble
	// components holds one for each machine, which serves every component of the mixture in turn.
	components []*interp.Component
	// lengths are those of the fields, size that of all a component's own values, its weight included, and shared that of the rest.
	lengths      []int
	size, shared int
}

func newTextbook(s *spec.Solver, values solvers.Values, rows [][]float64) *textbook {
	m := &textbook{spec: s, values: values, rows: rows, machines: interp.NewEnsemble(s, values), size: 1}
	average, variance := interp.Summarise(rows)
	for i := 0; !s.Sparse && i < len(variance); i++ {
		variance[i] = min(variance[i], varianceCap(rows, i))
	}
	for _, machine := range m.machines {
		m.components = append(m.components, interp.NewComponent(machine, average, variance))
	}
	for i, v := range s.State {
		m.lengths = append(m.lengths, mixture.Field{Rank: m.machines[0].Rank(v)}.Len(len(average)))
		if v.Shared {
			m.shared += m.lengths[i]
		} else {
			m.size += m.lengths[i]
		}
	}
	return m
}

// varianceCap is the most that the driver supplies as column i's variance, as docs/mixtures.md defines it.
func varianceCap(rows [][]float64, i int) float64 {
	var cells, gaps []float64
	for count, at := min(len(rows), 256), 0; at < count; at++ {
		cells = append(cells, rows[at*len(rows)/count][i])
	}
	cells = slices.DeleteFunc(cells, math.IsNaN)
	slices.Sort(cells)
	for at := 1; at < len(cells); at++ {
		if gap := cells[at] - cells[at-1]; gap > 0x1p-48*math.Abs(cells[at]) {
			gaps = append(gaps, gap)
		}
	}
	if gaps == nil {
		return math.Inf(1)
	}
	slices.Sort(gaps)
	return math.Pow(30*float64(max(len(gaps), 32))*gaps[len(gaps)/4], 2)
}

// count returns the number of components in x.
func (m *textbook) count(x []float64) int { return (len(x) - m.shared) / m.size }

// copies returns how many times x holds a field.
func (m *textbook) copies(x []float64, field int) int {
	return mixture.Field{Shared: m.spec.State[field].Shared}.Copies(m.count(x))
}

// fields returns component k's fields, as slices of x.
func (m *textbook) fields(x []float64, k int) (fields [][]float64) {
	rest := x[m.count(x):]
	for i, n := range m.lengths {
		copies := m.copies(x, i)
		fields, rest = append(fields, rest[k%copies*n:][:n]), rest[copies*n:]
	}
	return fields
}

// expect returns the objective at x, and each component's responsibilities, as one machine computes them.
func (m *textbook) expect(machine int, x []float64) (f float64, q [][]float64) {
	c := m.components[machine]
	q = make([][]float64, m.count(x))
	for k := range q {
		c.Load(m.fields(x, k))
		q[k] = c.Density(m.rows)
	}
	joint := make([]float64, len(q))
	for j := range m.rows {
		for k := range q {
			// A huge logp takes digits from the weight, even if every component has the same.
			sum := interp.Scalar(q[k][j] + math.Log(x[k]))
			joint[k] = c.Round(sum, sum).Float()
		}
		total := floats.LogSumExp(joint)
		for k := range q {
			q[k][j] = math.Exp(joint[k] - total)
		}
		f -= c.Round(interp.Scalar(total), interp.Scalar(1+math.Abs(total))).Float()
	}
	return f, q
}

// maximise returns the step from x under the responsibilities q.
func (m *textbook) maximise(machine int, x []float64, q [][]float64) []float64 {
	c, next := m.components[machine], slices.Clone(x)
	for pooled := [][]float64(nil); ; {
		var sum, size []float64
		for k := range q {
			count := floats.Sum(q[k])
			if next[k] = 0; count < mixture.Empty {
				continue
			}
			next[k] = count / float64(len(m.rows))
			c.Load(m.fields(x, k))
			c.Density(m.rows)
			wanted := c.Maximise(q[k], pooled)
			if wanted == nil {
				c.Store(m.fields(next, k))
			} else if sum == nil {
				sum, size = make([]float64, len(wanted)), make([]float64, len(wanted))
			}
			for i, v := range wanted {
				sum[i], size[i] = sum[i]+next[k]*v, size[i]+next[k]*math.Abs(v)
			}
		}
		if sum == nil {
			return next
		}
		pooled = append(pooled, c.Round(interp.Vector(sum), interp.Vector(size)).Data)
	}
}

// sound reports whether no component of x is empty or collapsed.
func (m *textbook) sound(x []float64) bool {
	for k := range m.count(x) {
		if m.components[0].Load(m.fields(x, k)); x[k] == 0 || m.components[0].Collapsed() {
			return false
		}
	}
	return true
}

// judge tests a claim about component k of x. f and fNew give each machine's objective before and after the step.
func (m *textbook) judge(p spec.Property, x []float64, k int, f, fNew func(machine int) float64) interp.Verdict {
	for i, c := range m.components {
		c.Vars["f"], c.Vars["f_new"] = interp.Scalar(f(i)), interp.Scalar(fNew(i))
		c.Load(m.fields(x, k))
	}
	return m.machines.Judge(p.Claim)
}

// point is an iterate with what the machines make of it. The shadows, which
// bound the rounding, run only when a comparison is close enough to need them.
type point struct {
	*textbook
	x    []float64
	f    []float64
	q    [][][]float64
	next [][]float64
}

func (m *textbook) at(x []float64) *point {
	n := len(m.machines)
	return &point{m, x, make([]float64, n), make([][][]float64, n), make([][]float64, n)}
}

func (p *point) value(machine int) float64 {
	if p.q[machine] == nil {
		p.f[machine], p.q[machine] = p.expect(machine, p.x)
	}
	return p.f[machine]
}

func (p *point) step(machine int) []float64 {
	if p.value(machine); p.next[machine] == nil {
		p.next[machine] = p.maximise(machine, p.x, p.q[machine])
	}
	return p.next[machine]
}

// singular reports whether rounding decides the objective at p.
func (p *point) singular() bool {
	for machine := range p.machines {
		if !(math.Abs(p.value(machine)-p.value(0)) < 1e-3) {
			return true
		}
	}
	return false
}

// agreement is a relative difference that needs no bound to excuse it: sums over 1e5 rows may differ by as much.
const agreement = 1e-11

// differs returns the first element of got that is not what compute gives, or -1, and the tolerances.
func (m *textbook) differs(got []float64, compute func(machine int) []float64) (int, []float64) {
	want, tol := compute(0), make([]float64, len(got))
	first := func() int {
		for i := range got {
			if !(math.Abs(got[i]-want[i]) <= tol[i]) && !math.IsInf(tol[i], 1) && (fmath.Finite(got[i]) || fmath.Finite(want[i])) {
				return i
			}
		}
		return -1
	}
	for i := range tol {
		if fmath.Finite(want[i]) {
			tol[i] = agreement * math.Abs(want[i])
		}
	}
	if first() >= 0 {
		_, bound := m.machines.Bound(func(i int) interp.Value { return interp.Vector(compute(i)) })
		floats.Add(tol, bound.Data)
	}
	return first(), tol
}

// misvalues reports whether f is not the objective at p.
func (p *point) misvalues(f float64) bool {
	i, _ := p.differs([]float64{f}, func(machine int) []float64 { return []float64{p.value(machine)} })
	return i >= 0
}
