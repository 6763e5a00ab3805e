package standardise

import (
	"cmp"
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
)

// A move of up to negligible times the scores' own rounding is not worth any work.
const negligible = 64

// rounding holds the vectors with which a point is taken to the model's coordinates and back. They are made on first use.
type rounding struct {
	at           solvers.Iterate
	back, move   []float64
	z, change    []float64
	slope, moved []float64
}

// Restore rewrites an iterate in the model's coordinates, with the F that it has once it is rounded there.
func (o *Form) Restore(at *solvers.Iterate) {
	rise := o.RiseFromRounding(at.X)
	o.Change.restore(at)
	at.F, at.Smooth = at.F+rise, at.Smooth+rise
}

// RiseFromRounding returns what F gains when u is written as float64 coefficients of the model's own
// columns. If those are nearly collinear the coefficients are huge, and cancel.
func (o *Form) RiseFromRounding(u []float64) (rise float64) {
	r, n := &o.rounding, len(u)
	if o.Change == nil {
		return 0
	} else if r.back == nil {
		r.at.X, r.at.G, r.back, r.move = make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	}
	copy(r.at.X, u)
	clear(r.at.G)
	o.Change.restore(&r.at)
	o.Change.Convert(r.back, r.at.X)
	copy(r.move, r.back)
	vector.Axpy(r.move, u, -1)
	if !(vector.AbsoluteDot(r.move, o.Norms) > negligible*o.ScoreRounding(u)) {
		return 0
	} else if r.z == nil {
		o.MakeRowVectors(&r.z, &r.change, &r.slope, &r.moved)
	}
	o.Times(r.z, u)
	o.Times(r.change, r.move)
	before := o.TotalLoss(r.z, r.slope)
	vector.Axpy(r.z, r.change, 1)
	rise = o.TotalLoss(r.z, r.moved) - before
	// Where the difference has few digits the step is short, and the trapezium rule has more.
	if math.Abs(rise) < 1e4*vector.Eps*math.Abs(before) {
		rise = (vector.Dot(r.slope, r.change) + vector.Dot(r.moved, r.change)) / 2
	}
	for i, to := range r.back {
		l1, l2 := o.Penalties(i)
		rise += float64(l1*(math.Abs(to)-math.Abs(u[i]))) + float64(l2*(to+u[i])*r.move[i])
	}
	return rise
}

// pivotWeights returns the multiple of the pivot that each free column has lost, if it has lost nothing else.
func (c *coordinates) pivotWeights() []float64 {
	weights := make([]float64, len(c.scales))
	for _, s := range c.shears {
		if len(s.others) == 1 && s.others[0] == c.pivot {
			weights[s.column] += s.weights[0]
		}
	}
	for _, s := range c.shears {
		if len(s.others) != 1 || s.others[0] != c.pivot || c.redundant[s.column] || !c.Free(s.column) {
			weights[s.column] = 0
		}
	}
	return weights
}

// trim makes up for the rounding of the pivot's coefficient, which is huge beside a time stamp. A few ulps of the stamp's
// coefficient move every score by about as much and change little else, and one of those moves leaves the least over.
func (c *coordinates) trim(x []float64) {
	const mostUlps = 32
	p, lever := c.pivot, 0
	c.Convert(c.got, x)
	miss := func(i int) float64 { return (c.wanted[i] - c.got[i]) * c.scales[i] }
	length := func(i int, move float64) float64 { return math.Abs(move) / c.scales[i] * c.norms[i] }
	least := length(p, miss(p))
	if !(least > negligible*vector.Eps*vector.AbsoluteDot(c.wanted, c.norms)) {
		return
	}
	for i, mean := range c.means {
		if math.Abs(mean*x[i]) > math.Abs(c.means[lever]*x[lever]) {
			lever = i
		}
	}
	if c.means[lever]*x[lever] == 0 {
		return
	}
	from, base := x[lever], x[p]
	ulp := math.Nextafter(from, math.Inf(1)) - from
	for k := -mostUlps; k <= mostUlps; k++ {
		moved := from + float64(float64(k)*ulp)
		need := miss(p) - float64(c.means[lever]*(moved-from))
		landed := base + need
		if left := length(p, need-(landed-base)) + length(lever, moved-from); left < least {
			least, x[lever], x[p] = left, moved, landed
		}
	}
}

// measureCells sets cellErrors, once, from a sample of the rows. A whole number under 2⁵³ is exact, and so, all but surely, is a
// fraction whose last 24 bits are 0. Any other cell's error is spread evenly over an ulp.
func (c *coordinates) measureCells() {
	if c.cellErrors != nil {
		return
	}
	c.cellErrors = make([]float64, c.Unknowns())
	add := func(i int, a float64) {
		const exponent, last24 = 0x7ff << 52, 1<<24 - 1
		if bits := math.Float64bits(a); bits&last24 != 0 && (a != math.Trunc(a) || math.Abs(a) > 1<<53) {
			power := math.Float64frombits(bits & exponent)
			c.cellErrors[i] += float64(power * power)
		}
	}
	const enough = 1024
	rows := min(c.A.Rows, enough)
	for j := range rows {
		c.EachCell(j*c.A.Rows/rows, add)
	}
	for i, squares := range c.cellErrors {
		c.cellErrors[i] = vector.Eps * math.Sqrt(squares/12*float64(c.A.Rows)/float64(rows))
	}
}

// scoreError returns the expected length of what the cells' errors add to A·x, for x in the model's coordinates.
func (c *coordinates) scoreError(x []float64) float64 {
	c.measureCells()
	return math.Sqrt(vector.ProductSquares(x, c.cellErrors))
}

// RiseFromCells estimates how far the optimum for the float64 cells is above that for the file's own, to three
// standard deviations. The errors shift the scores, and turn the columns. It follows RiseFromRounding.
func (o *Form) RiseFromCells(bend, slopes float64) float64 {
	c := cmp.Or(o.ofOneClass, o).shearing
	if c == nil {
		return 0
	}
	rows, shift := float64(o.Observed), 0.0
	if o.ofOneClass == nil {
		shift = c.scoreError(o.rounding.at.X)
	} else {
		c.measureCells()
		for i, x := range o.rounding.at.X {
			shift += float64(x * c.cellErrors[i/o.Classes] * x * c.cellErrors[i/o.Classes])
		}
		shift = math.Sqrt(shift)
	}
	shifted := bend * shift * shift * min(float64(len(o.Live))/rows, 1)
	turned := vector.Dot(c.residualErrors, c.residualErrors) * float64(o.Width()) * slopes * slopes / rows / bend
	return 9 * (float64(shifted) + float64(turned)) / 2
}

// RestoreDirection rewrites a direction in the model's coordinates. The model must have no L2 term.
func (o *Form) RestoreDirection(d []float64) {
	c := cmp.Or(o.ofOneClass, o).shearing
	if c == nil {
		return
	}
	classes, at := eachClass{classes: o.Width()}, solvers.Iterate{X: c.wanted, G: c.got}
	for k := range o.Width() {
		classes.gather(at.X, d[k:])
		clear(at.G)
		c.unshear(&at)
		classes.scatter(d[k:], at.X)
	}
}
