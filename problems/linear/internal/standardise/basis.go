package standardise

import (
	"math"
	"slices"
	"strconv"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

const (
	// A column is nearly collinear if earlier ones explain all but this share of its squares.
	nearlyCollinear = 1e-6
	// IllDetermined is the share below which a Cholesky factor has under four digits of a pivot.
	IllDetermined = 1e-10
	// cancelled is the share of a column's length below which what centring leaves of it is examined for rounding.
	cancelled = 1e-6
	// mostOrthogonalised is the most columns among which those are sought before a solve.
	mostOrthogonalised = 512
	// MostFactorised is the most of which a Gram matrix is ever factorised. That takes about a second.
	MostFactorised = 2048
)

// basis orthogonalises a model's columns, and tells those that are collinear from those that nearly are.
type basis struct {
	*coordinates
	most int
	// raw holds the length of each of the model's columns, and residuals that of what earlier ones leave of it.
	raw, residuals []float64
	// sizes holds the total length of the terms that cancel to leave that residual.
	sizes []float64
	// resolutions holds the relative rounding of each column's cells, once it is known.
	resolutions []float64
	// replaced marks the columns that have given way to their residuals.
	replaced  []bool
	collinear [][]int
}

func newBasis(c *coordinates, o *Form, most int) *basis {
	c.unscaled = o.Objective
	return &basis{coordinates: c, most: most, raw: o.Norms}
}

// settle scales and orthogonalises the columns of o, which is in b's coordinates, until they need neither.
func (b *basis) settle(o *Form) (_ *Form, err error) {
	// A round settles at least one more column, and few tables have more powers of one variable.
	const maxRounds = 32
	onlyScaled := false
	for range maxRounds {
		known, examined := len(b.shears), len(o.Live) <= b.most
		// Scales that are powers of 2 change nothing that has been found.
		if examined && !onlyScaled {
			b.orthogonalise(o, o.plainGram(o.Live))
		}
		onlyScaled = len(b.shears) == 0
		if !b.rescale(o) && len(b.shears) == known {
			if examined {
				b.report(o)
			}
			break
		}
		if o, err = b.form(); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// report tells o what has been found. A column with a bound explains no other, and so may hide more.
func (b *basis) report(o *Form) {
	o.Independent, o.Collinear = !b.Box().Bounded(), b.collinear
}

// orthogonalise replaces each of o's nearly collinear columns by its residual on the earlier ones. It is
// Gram-Schmidt by the normal equations, whose error a later round takes away. gram is over the live columns.
func (b *basis) orthogonalise(o *Form, gram []float64) {
	if n := len(b.raw); b.residuals == nil {
		b.residuals, b.sizes, b.resolutions, b.replaced = slices.Clone(b.raw), slices.Clone(b.raw), make([]float64, n), make([]bool, n)
	}
	var factor definite.Cholesky
	factor.Allocate(len(o.Live))
	var kept, places []int // columns, and their positions in o.live
	for _, i := range b.order() {
		p, live := slices.BinarySearch(o.Live, i)
		if b.redundant[i] || b.raw[i] == 0 {
			continue
		} else if !live { // shears have left nothing of it
			b.judge(i, nil, nil, 0)
			continue
		}
		k := len(kept)
		row, length := factor.Row(k), o.length(i)
		for l, q := range places {
			row[l] = gram[definite.RowStart(max(p, q), definite.Packed)+min(p, q)]
		}
		row[k] = length * length
		weights := slices.Clone(row[:k])
		factor.Extend(k + 1)
		factor.Size = k
		factor.Solve(weights)
		// A long chain of powers can cancel far more than any pivot shows.
		residual, squares := row[k], 0.0
		for l, other := range kept {
			term := weights[l] * o.length(other)
			squares += float64(term * term)
		}
		near := !(residual*residual > nearlyCollinear*max(length*length, squares))
		if o.Ones() && residual*residual < IllDetermined*length*length && b.L2 == 0 {
			residual = 0 // the Gram matrix is exact, and such columns do not come nearer without meeting
		} else if near {
			residual = o.regress(i, kept, weights, &factor)
		}
		if near || b.replaced[i] || residual < cancelled*b.raw[i]*b.scales[i] {
			b.judge(i, kept, weights, residual)
		}
		b.residuals[i] = residual / b.scales[i]
		if near || b.redundant[i] {
			for l, other := range kept {
				weights[l] *= b.scales[other] / b.scales[i]
			}
			b.shears, b.replaced[i] = append(b.shears, shear{i, slices.Clone(kept), weights}), true
		} else if b.Free(i) {
			kept, places, factor.Size = append(kept, i), append(places, p), k+1
		}
	}
}

// plainGram returns AᵀA over some columns, packed.
func (o *Form) plainGram(columns []int) []float64 {
	if o.Norms != nil {
		o.InNormalForm() // which may make AᵀA for the solve too
	}
	gram := make([]float64, definite.RowStart(len(columns), definite.Packed))
	o.Gram(gram, definite.Packed, columns, slices.Repeat([]float64{1}, o.A.Rows))
	return gram
}

// regress improves the weights by which some others explain column i, and returns
// the length of the residual. It comes from the rows, so it has all its digits.
func (o *Form) regress(i int, others []int, weights []float64, factor *definite.Cholesky) float64 {
	v, g, z := make([]float64, len(o.Norms)), make([]float64, len(o.Norms)), []float64(nil)
	o.MakeRowVectors(&z)
	residual := func() {
		for l, other := range others {
			v[other] = -weights[l]
		}
		v[i] = 1
		o.Times(z, v)
	}
	residual()
	o.Transposed(g, z, false)
	o.AddRidge(g, v)
	correction := store.Gather(nil, g, others)
	factor.Solve(correction)
	vector.Axpy(weights, correction, 1)
	residual()
	return math.Sqrt(vector.Dot(z, z) + float64(2*o.WithRidge(0, v)))
}

// judge marks column i as redundant if what the weighted others leave of it is nothing, or only the rounding
// of the file's cells. The second holds for a high power of a year too, of which rounding has destroyed a
// real part. So it counts only where the columns involved are clearly independent of each other.
func (b *basis) judge(i int, others []int, weights []float64, residual float64) {
	const (
		// nothing, of the terms' size, is far below any cell's rounding.
		nothing = 1e-6 * vector.Eps
		// A column is involved if its own part, or the whole of it, adds far more than the error of the weights.
		byPart, byWhole = 1e5 * vector.Eps, 1e-3
		// If the mean leaves a share s of t's length, then t leaves about s² of t²'s, which
		// is within the rounding of 15 digits for s under this.
		clearly = 0x1p-23
	)
	null := b.combination(i, others, weights)
	size := vector.AbsoluteDot(null, b.raw)
	b.sizes[i] = size / b.scales[i]
	var group []int
	independent := true
	for k, x := range null {
		if k == i || math.Abs(x)*b.residuals[k] > byPart*size || math.Abs(x)*b.raw[k] > byWhole*size {
			group, independent = append(group, k), independent && (k == i || b.residuals[k] >= clearly*b.raw[k])
		}
	}
	rounding := func() (length float64) {
		for _, k := range group {
			length += float64(math.Abs(null[k]) * b.raw[k] * b.resolution(k))
		}
		return length
	}
	if residual <= nothing*size || independent && residual <= coarsest*size && residual <= rounding() {
		b.redundant[i], b.residualErrors[i], b.collinear = true, 0, append(b.collinear, group)
	} else {
		b.residualErrors[i] = b.scoreError(null) / residual
	}
}

// combination returns the coefficients of the model's columns that give column i, less the weighted others.
func (b *basis) combination(i int, others []int, weights []float64) []float64 {
	at := solvers.Iterate{X: make([]float64, len(b.raw)), G: make([]float64, len(b.raw))}
	for l, other := range others {
		at.X[other] = -weights[l]
	}
	at.X[i] = 1
	b.unshear(&at)
	return at.X
}

// coarsest is the relative rounding of 15 significant digits, which spreadsheets and R write: at most 5e-15,
// and evenly spread, so that its root mean square is 13 eps.
const coarsest = 16 * vector.Eps

// resolution returns the relative rounding of column i's cells, judging by the first few.
func (b *basis) resolution(i int) float64 {
	const enough = 32
	if b.resolutions[i] > 0 {
		return b.resolutions[i]
	}
	seen, short, whole := 0, true, true
	for j := 0; j < b.A.Rows && seen < enough; j++ {
		if a := b.Cell(j, i); a != 0 {
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(a, 'e', 14, 64), 64) // it is a number
			seen, short, whole = seen+1, short && rounded == a, whole && a == math.Trunc(a) && math.Abs(a) < 1e15
		}
	}
	b.resolutions[i] = fmath.If(short && !whole, coarsest, vector.Eps)
	return b.resolutions[i]
}

// independentInSample reports whether a few rows of tall, dense data are enough to show that no column is
// nearly collinear. More rows can only lengthen a residual.
func (o *Form) independentInSample() bool {
	m, rows := o.Model, 2*len(o.Live)+32
	if m.A.Sparse() || m.A.Rows < 2*rows {
		return false
	}
	m.A = &solvers.Matrix{Rows: rows, Cols: o.A.Cols, Dense: make([]float64, 0, rows*o.A.Cols)}
	for j := range rows {
		_, cells := o.A.Row(j * o.A.Rows / rows)
		m.A.Dense = append(m.A.Dense, cells...)
	}
	sample := &Form{Objective: &objective.Objective{Model: m}}
	sample.Hold(m.A, m.Intercept, 1, 1, nil)
	return o.wellDetermined(sample.plainGram(o.Live), o.Live, nil)
}

// wellDetermined reports whether each pivot of a packed Gram matrix over some columns keeps
// enough of the column's length. It leaves out those that redundant, if given, marks.
func (o *Form) wellDetermined(gram []float64, columns []int, redundant []bool) bool {
	var factor definite.Cholesky
	factor.Allocate(len(columns))
	var places []int
	for p, i := range columns {
		if redundant != nil && redundant[i] {
			continue
		}
		places = append(places, p)
		row := factor.Row(len(places) - 1)
		store.Gather(row, gram[definite.RowStart(p, definite.Packed):], places)
		_, l2 := o.Penalties(i)
		row[len(row)-1] += float64(2 * l2)
	}
	factor.Extend(len(places))
	for k, p := range places {
		if share := factor.Row(k)[k] / o.length(columns[p]); !(share*share >= IllDetermined) {
			return false
		}
	}
	return true
}
