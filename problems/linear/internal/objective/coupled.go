package objective

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Coupled is the code of a loss that has a score for each class.
type Coupled struct {
	// Sum returns the rows' total loss, and writes their slopes.
	Sum func(rows Block, slope []float64) float64
	// Bends writes the diagonal of each row's Hessian. Elsewhere that is the sum over r of the outer products of pairs[2r] and pairs[2r+1].
	Bends func(rows Block, bend []float64, pairs [][]float64)
	// Totals counts the numbers for each row that they work in.
	Totals, Pairs int
}

// Block is some rows. A vector with a number for each score, such as Z, holds those of one class after those of another.
type Block struct {
	Labels, Weights []float64
	Z, Totals       []float64
	Classes         int
	// The vectors have stride numbers for each class, and the block's start at first.
	stride, first int
}

// Of returns the block's part of class k in v.
func (b Block) Of(v []float64, k int) []float64 { return v[k*b.stride+b.first:][:len(b.Labels)] }

// NewBlock returns room for so many rows, whose weights are 1.
func (c *Coupled) NewBlock(rows, classes int) Block {
	return Block{
		Labels: make([]float64, rows), Weights: slices.Repeat([]float64{1}, rows), Z: make([]float64, rows*classes),
		Totals: make([]float64, rows*c.Totals), Classes: classes, stride: rows,
	}
}

// cut returns some of the rows of a whole block.
func (b Block) cut(from, to int) Block {
	b.Labels, b.Weights, b.first = b.Labels[from:to], b.Weights[from:to], from
	return b
}

// SlopesOfOne returns the slopes at z of a row of class 0.
func (c *Coupled) SlopesOfOne(z []float64) []float64 {
	row, slope := c.NewBlock(1, len(z)), make([]float64, len(z))
	copy(row.Z, z)
	c.Sum(row, slope)
	return slope
}

// greatestBend returns that of a row whose scores are all 0, in any direction, by Gershgorin's bound.
func (c *Coupled) greatestBend(classes int) (greatest float64) {
	rows := Scores{Bend: make([]float64, classes)}
	for range 2 * c.Pairs {
		rows.Pairs = append(rows.Pairs, make([]float64, classes))
	}
	c.Bends(c.NewBlock(1, classes), rows.Bend, rows.Pairs)
	// The classes other than the row's own are all alike.
	for k, sum := range rows.Bend[:2] {
		for l := range classes {
			for r := 0; r < len(rows.Pairs) && l != k; r += 2 {
				sum += math.Abs(rows.Pairs[r][k] * rows.Pairs[r+1][l])
			}
		}
		greatest = max(greatest, sum)
	}
	return greatest
}

// Relative reports whether only the differences between a row's scores matter, judging by a few.
func (c *Coupled) Relative(classes int) bool {
	random, z := fmath.NewRand(1), make([]float64, classes)
	for range 8 {
		for k := range z {
			z[k] = 2 * random.Normal()
		}
		if slope := c.SlopesOfOne(z); !(math.Abs(vector.Total(slope)) <= 1e-12*vector.AbsoluteSum(slope)) {
			return false
		}
	}
	return true
}

// checkCoupledConvex looks for a fall in the slope between seeded points. It can refute the spec's claim, but not prove it.
func (l *Loss) checkCoupledConvex(classes int) error {
	const mostClasses = 8
	n := min(classes, mostClasses)
	random, u, v := fmath.NewRand(1), make([]float64, n), make([]float64, n)
	for size := 1e-2; size < 1e2; size *= 1.1 {
		for k := range u {
			u[k] = size * random.Normal()
			v[k] = u[k] + float64(size/4*random.Normal())
		}
		from, to := l.Coupled.SlopesOfOne(u), l.Coupled.SlopesOfOne(v)
		vector.Axpy(to, from, -1)
		vector.Axpy(v, u, -1)
		if vector.Dot(to, v) < -1e-9*(vector.AbsoluteSum(from)+1)*size {
			return fmt.Errorf("the loss %s says that it is convex, but for a row of the first class its slope falls near z = %.4g", l.Name, u)
		}
	}
	return nil
}

func (m *Model) checkClasses() error {
	switch {
	case m.Loss.Coupled == nil && m.Classes != 0:
		return fmt.Errorf("the loss %s has one score for a row, so it takes no number of classes", m.Loss.Name)
	case m.Loss.Coupled == nil:
		return nil
	case m.Classes < 2:
		return fmt.Errorf("the loss %s needs two classes or more", m.Loss.Name)
	}
	seen := make([]bool, m.Classes)
	for j, label := range m.B {
		seen[int(label)] = seen[int(label)] || m.Weights == nil || m.Weights[j] > 0
	}
	if k := slices.Index(seen, false); k >= 0 {
		return fmt.Errorf("no row of any weight is of class %d", k)
	}
	return nil
}
