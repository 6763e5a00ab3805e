package standardise

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// rotation is a change of coordinates for wide data under an L2 term, which no rotation alters. Householder
// reflections gather A into as many columns as it has rows, and those are well conditioned once scaled.
// With the longest columns first and the rows pivoted, each column keeps its own relative accuracy,
// whatever its units (Cox and Higham, Stability of Householder QR factorization for weighted least squares problems, 1998).
type rotation struct {
	// order lists the columns, longest first.
	order []int
	// mirrors[k] has length √2 or 0, and acts on the coordinates from k on.
	mirrors [][]float64
	// means were taken from the columns, if there is an intercept to take them up.
	means []float64
	work  []float64
}

const (
	// MostRidgeSteps is the RidgeSteps up to which an L2 term makes a model well conditioned as it stands.
	MostRidgeSteps = 400
	// mostForSpan is that up to which AAᵀ keeps half its digits beside the L2 term, and gives a rotation of dense data for a twentieth of the work.
	mostForSpan = 2500
)

// repaysRotation reports whether rotating costs less than the steps that it saves.
func (o *Form) repaysRotation() bool {
	rows, columns := float64(o.A.Rows), float64(len(o.Live))
	if o.L1 > 0 || o.L2 == 0 || !o.Loss.Convex || o.Box().Bounded() || columns <= rows {
		return false
	}
	// Rotating costs about 0.7 dense evaluations for each row. A step also pays for a history of 20 pairs, each read twice.
	rotating, step, rotatedStep := 0.7*rows*rows*columns, o.Pass()+float64(80*columns), float64(rows*rows)+float64(100*rows)
	return o.wideSteps()*(step-float64(0.7*rotatedStep)) > rotating && o.RidgeSteps() > fmath.If(o.A.Sparse() || rotating <= objective.SmallJob, MostRidgeSteps, mostForSpan)
}

// wideSteps estimates the steps that L-BFGS takes on wide data when it scales by the Hessian's diagonal. Unless the
// columns' lengths are equal, scaled steps leave the rows' span, outside which only the L2 term curves F. The constants
// are fitted, within a factor of about 3, to Gaussian data of 12 to 200 rows whose units span up to 8 decades.
func (o *Form) wideSteps() float64 {
	var squares []float64
	for _, i := range o.Live {
		if i < o.A.Cols {
			squares = append(squares, float64(o.Norms[i]*o.Norms[i])+float64(2*o.L2))
		}
	}
	mean, variation := vector.Total(squares)/float64(len(squares)), 0.0
	for _, square := range squares {
		variation += float64((square/mean - 1) * (square/mean - 1))
	}
	steps := 40 + float64(15*math.Sqrt(variation/float64(len(squares))*mean/(2*o.L2)))
	if o.Loss.Response == objective.Classes { // the rows saturate, and then curve F little more than the L2 term does
		return min(steps, 12*math.Sqrt(math.Sqrt(math.Sqrt(slices.Max(squares)/slices.Min(squares)))))
	}
	return steps
}

// rotate returns o in the rotated coordinates, of which all but the first few are empty.
func rotate(o *Form) (*Form, error) {
	r := &rotation{order: make([]int, o.A.Cols), work: make([]float64, o.A.Cols)}
	rows, err := r.arrange(o)
	if err != nil {
		return nil, err
	}
	m, rotated := o.Model, r.triangulate(rows)
	m.A = &solvers.Matrix{Rows: o.A.Rows, Cols: o.A.Cols, Dense: make([]float64, o.A.Rows*o.A.Cols)}
	for j, row := range rotated {
		copy(m.A.Dense[j*m.A.Cols:], row)
	}
	inner, err := pack(m, m.A.Rows, nil)
	if err != nil {
		return nil, err
	}
	inner.Change, inner.Independent = r, true
	return inner, nil
}

// arrange sets the order and the means, and returns the centred rows in that order, without the empty columns.
func (r *rotation) arrange(o *Form) ([][]float64, error) {
	n, height := o.A.Cols, o.A.Rows
	width := len(slices.DeleteFunc(slices.Clone(o.Live), func(i int) bool { return i == n }))
	if err := memory.Need("rotating its columns", 8*float64(height)*float64(width+n+3*height)); err != nil {
		return nil, err
	}
	r.means = make([]float64, o.Unknowns())
	if o.Intercept {
		o.TransposedAsRead(r.means, slices.Repeat([]float64{1 / float64(height)}, height), false)
	}
	r.means = r.means[:n]
	squares := make([]float64, n)
	centred := func(j int) []float64 {
		clear(r.work)
		o.EachCell(j, func(i int, a float64) {
			if i < n {
				r.work[i] = a
			}
		})
		vector.Axpy(r.work, r.means, -1)
		return r.work
	}
	for j := range height {
		vector.AddSquares(squares, centred(j), 1)
	}
	for i := range r.order {
		r.order[i] = i
	}
	slices.SortStableFunc(r.order, func(i, k int) int { return cmp.Compare(squares[k], squares[i]) })
	rows := make([][]float64, height)
	for j := range rows {
		rows[j] = store.Gather(nil, centred(j), r.order[:width])
	}
	return rows, nil
}

// triangulate finds the mirrors, which take the rows' storage, and returns what they make of each row.
func (r *rotation) triangulate(rows [][]float64) (rotated [][]float64) {
	rotated = make([][]float64, len(rows))
	squares, left := make([]float64, len(rows)), make([]int, len(rows))
	for j, row := range rows {
		squares[j], left[j] = vector.Dot(row, row), j
	}
	for k := 0; len(left) > 0; k++ {
		pivot := slices.MaxFunc(left, func(i, j int) int { return cmp.Compare(squares[i], squares[j]) })
		left = slices.DeleteFunc(left, func(j int) bool { return j == pivot })
		rotated[pivot] = slices.Clone(rows[pivot][:min(k, len(rows[pivot]))])
		if squares[pivot] == 0 {
			continue
		}
		mirror := rows[pivot][k:]
		length := math.Copysign(math.Sqrt(squares[pivot]), mirror[0])
		mirror[0] += length
		vector.Scale(mirror, 1/math.Sqrt(length*mirror[0]))
		r.mirrors, rotated[pivot] = append(r.mirrors, mirror), append(rotated[pivot], -length)
		for _, j := range left {
			rest := rows[j][k:]
			reflect(rest, mirror)
			squares[j] = vector.Dot(rest[1:], rest[1:])
		}
	}
	return rotated
}

func reflect(v, mirror []float64) { vector.Axpy(v[:len(mirror)], mirror, -vector.Dot(mirror, v)) }

func (r *rotation) Convert(u, x []float64) {
	n := len(r.order)
	if len(x) > n {
		u[n] = r.shifted(x, 1)
	}
	store.Gather(r.work, x, r.order)
	for k, mirror := range r.mirrors {
		reflect(r.work[k:], mirror)
	}
	copy(u, r.work)
}

func (r *rotation) restore(at *solvers.Iterate) {
	n := len(r.order)
	for _, v := range [...][]float64{at.X, at.G} {
		copy(r.work, v)
		for k, mirror := range slices.Backward(r.mirrors) {
			reflect(r.work[k:], mirror)
		}
		for k, i := range r.order {
			v[i] = r.work[k]
		}
	}
	if len(at.X) > n {
		at.X[n] = r.shifted(at.X, -1)
		vector.Axpy(at.G[:n], r.means, at.G[n])
	}
}

// shifted returns x's intercept, with the means' share of a score added or taken away.
func (r *rotation) shifted(x []float64, sign float64) float64 {
	intercept := vector.Sum{High: x[len(r.means)]}
	for i, mean := range r.means {
		intercept.AddProduct(sign*mean, vector.Sum{High: x[i]})
	}
	return intercept.Total()
}
