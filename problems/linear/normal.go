package linear

import (
	"math"
	"math/bits"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// normal is a quadratic loss on tall data in terms of AᵀA, which no longer has a row for each observation:
//
//	loss(x) = loss(0) + slope·x + bend·x·AᵀA·x/2
type normal struct {
	bend  float64
	cells []float64 // AᵀA in full, with the intercept's column
	slope []float64
	// image is AᵀA·x at the point last evaluated, if current is set.
	image   []float64
	current bool
}

// normalForm returns nil unless the loss is quadratic, and AᵀA costs less than a short solve.
func (o *objective) normalForm() *normal {
	const mostUnknowns, shortSolve = 512, 32
	n := o.Unknowns()
	if !o.Loss.Quadratic || o.weights != nil || n > mostUnknowns || 4*n*n > len(o.A.Index)+len(o.A.Dense) {
		return nil
	}
	all, budget := make([]int, n), float64(shortSolve*o.pass())
	for i := range all {
		all[i] = i
	}
	var zero, bend [1]float64
	o.Loss.Bends(zero[:], o.B[:1], bend[:])
	form := &normal{bend: bend[0], cells: make([]float64, n*n), slope: make([]float64, n), image: make([]float64, n)}
	switch {
	case o.A.Sparse() && o.A.Value == nil && float64(n*n)*float64(o.A.Rows)/64 <= budget/4:
		countPairs(form.cells, o.A, n)
	case o.A.Sparse() && o.gramCost(all) <= budget, !o.A.Sparse() && float64(n*n)*float64(o.A.Rows)/4 <= budget:
		o.gram(form.cells, n, all, slices.Repeat([]float64{1}, o.A.Rows))
	default:
		return nil
	}
	for i := range n {
		for k := range i {
			form.cells[k*n+i] = form.cells[i*n+k]
		}
	}
	slopes := make([]float64, 2*o.A.Rows)
	o.Loss.Sum(slopes[o.A.Rows:], o.B, slopes[:o.A.Rows])
	o.sumRows(form.slope, slopes[:o.A.Rows], false)
	return form
}

// countPairs adds the lower triangle of AᵀA to the n×n h, for data of ones. It holds each column of a
// block of rows as bits. A last column beyond A's is all ones.
func countPairs(h []float64, a *solvers.Matrix, n int) {
	const words = 32
	columns := make([][words]uint64, n)
	for first := 0; first < a.Rows; first += 64 * words {
		clear(columns)
		for j := range min(64*words, a.Rows-first) {
			word, bit := j/64%words, uint64(1)<<(j%64)
			for _, i := range a.Index[a.Start[first+j]:a.Start[first+j+1]] {
				columns[i][word] |= bit
			}
			if n > a.Cols {
				columns[a.Cols][word] |= bit
			}
		}
		for i := range columns {
			for k := range i + 1 {
				u, v, count := &columns[i], &columns[k], 0
				for w := 0; w < words; w += 4 {
					count += bits.OnesCount64(u[w]&v[w]) + bits.OnesCount64(u[w+1]&v[w+1]) + bits.OnesCount64(u[w+2]&v[w+2]) + bits.OnesCount64(u[w+3]&v[w+3])
				}
				h[i*n+k] += float64(count)
			}
		}
	}
}

// times sets out to AᵀA·x.
func (f *normal) times(out, x []float64) {
	clear(out)
	addColumns(out, x, func(i int) []float64 { return f.cells[i*len(x):][:len(x)] })
}

// normalLoss returns the loss at x, and reports whether that has 12 digits. Its terms cancel in a close fit.
func (o *objective) normalLoss(x []float64) (loss float64, accurate bool) {
	f := o.normal
	f.times(f.image, x)
	loss = o.lossAtZero + dot(f.slope, x) + float64(f.bend*dot(f.image, x)/2)
	reach := absoluteDot(x, o.norms)
	f.current = eps*(math.Abs(o.lossAtZero)+float64(f.bend*reach*reach)) <= 1e-12*math.Abs(loss)
	return loss, f.current
}

func (f *normal) gram(h []float64, stride int, columns []int, weight float64) {
	for p, i := range columns {
		for q, k := range columns[:p+1] {
			h[rowStart(p, stride)+q] += float64(weight * f.cells[i*len(f.slope)+k])
		}
	}
}
