package em

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// cellKind makes cells of one kind from real numbers.
type cellKind struct {
	name string
	cell func(float64) float64
}

// kinds are tried in order, for the first that a spec's support admits.
var kinds = []cellKind{
	{"real numbers", func(v float64) float64 { return v }},
	{"counts", func(v float64) float64 { return math.Floor(max(v, 0) * 2) }},
	{"positive numbers", func(v float64) float64 { return fmath.Exp(v / 2) }},
	{"shares", func(v float64) float64 { return 1 / (1 + fmath.Exp(-v/2)) }},
	{"positive counts", func(v float64) float64 { return 1 + math.Floor(max(v, 0)*2) }},
	{"zeros and ones", func(v float64) float64 { return fmath.If(v > 0, 1, 0) }},
	{"signs", func(v float64) float64 { return math.Copysign(1, v) }},
}

// dataset is a mixture problem.
type dataset struct {
	name   string
	rows   [][]float64
	k      int
	sparse bool
}

// draw returns rows from two correlated clusters, whose centres are gap apart in every column.
func (kind cellKind) draw(seed uint64, rows, cols int, gap float64) dataset {
	random := fmath.NewRand(seed)
	c := dataset{name: fmt.Sprintf("%d×%d %s", rows, cols, kind.name), k: 2}
	for j := range rows {
		row, shared := make([]float64, cols), random.Normal()
		for i := range row {
			row[i] = kind.cell(gap*(float64((j%3+i)%2)-0.4) + 0.6*shared + random.Normal())
		}
		c.rows = append(c.rows, row)
	}
	return c
}

// with returns a copy in which change has been applied to every cell.
func (c dataset) with(name string, change func(j, i int, cell float64) float64) dataset {
	c.name, c.rows = c.name+", "+name, slices.Clone(c.rows)
	for j, row := range c.rows {
		c.rows[j] = make([]float64, len(row))
		for i, cell := range row {
			c.rows[j][i] = change(j, i, cell)
		}
	}
	return c
}

func (c dataset) holed() dataset {
	return c.with("some missing", func(j, i int, cell float64) float64 {
		return fmath.If(j < len(c.rows)/2 && (j+2*i)%5 < 2-j%2, math.NaN(), cell)
	})
}

func (c dataset) components(k int) dataset {
	c.name, c.k = fmt.Sprintf("%s, %d components", c.name, k), k
	return c
}

func (c dataset) admitted(admits func(float64) bool) bool {
	return !slices.ContainsFunc(slices.Concat(c.rows...), func(v float64) bool { return !math.IsNaN(v) && !admits(v) })
}

func (c dataset) mixture() *solvers.Mixture {
	a := &solvers.Matrix{Rows: len(c.rows), Cols: len(c.rows[0]), Dense: slices.Concat(c.rows...)}
	if c.sparse {
		a.Dense, a.Start = nil, []int{0}
		for _, row := range c.rows {
			for i, v := range row {
				if v != 0 {
					a.Index, a.Value = append(a.Index, int32(i)), append(a.Value, v)
				}
			}
			a.Start = append(a.Start, len(a.Index))
		}
	}
	return &solvers.Mixture{Data: a, Components: c.k}
}
