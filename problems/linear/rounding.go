package linear

import (
	"math"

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

// restore rewrites an iterate in the model's coordinates, with the F that it has once it is rounded there.
func (o *objective) restore(at *solvers.Iterate) {
	rise := o.riseFromRounding(at.X)
	o.change.restore(at)
	at.F, at.Smooth = at.F+rise, at.Smooth+rise
}

// riseFromRounding returns what F gains when u is written as float64 coefficients of the model's own
// columns. If those are nearly collinear the coefficients are huge, and cancel.
func (o *objective) riseFromRounding(u []float64) (rise float64) {
	r, n, rows := &o.rounding, len(u), o.A.Rows
	if o.change == nil {
		return 0
	} else if r.back == nil {
		r.at.X, r.at.G, r.back, r.move = make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	}
	copy(r.at.X, u)
	clear(r.at.G)
	o.change.restore(&r.at)
	o.change.convert(r.back, r.at.X)
	copy(r.move, r.back)
	axpy(r.move, u, -1)
	if !(absoluteDot(r.move, o.norms) > negligible*o.blur(u)) {
		return 0
	} else if r.z == nil {
		all := make([]float64, 4*rows, 4*rows+reach)
		r.z, r.change, r.slope, r.moved = all[:rows], all[rows:2*rows], all[2*rows:3*rows], all[3*rows:]
	}
	o.times(r.z, u)
	o.times(r.change, r.move)
	before := o.Loss.Sum(r.z, o.B, r.slope)
	axpy(r.z, r.change, 1)
	rise = o.Loss.Sum(r.z, o.B, r.moved) - before
	// Where the difference has few digits the step is short, and the trapezium rule has more.
	if math.Abs(rise) < 1e4*eps*math.Abs(before) {
		rise = (dot(r.slope, r.change) + dot(r.moved, r.change)) / 2
	}
	for i, to := range r.back {
		l1, l2 := o.penalties(i)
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
		if len(s.others) != 1 || s.others[0] != c.pivot || c.redundant[s.column] || !c.free(s.column) {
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
	c.convert(c.got, x)
	miss := func(i int) float64 { return (c.wanted[i] - c.got[i]) * c.scales[i] }
	length := func(i int, move float64) float64 { return math.Abs(move) / c.scales[i] * c.norms[i] }
	least := length(p, miss(p))
	if !(least > negligible*eps*absoluteDot(c.wanted, c.norms)) {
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
		c.eachCell(j*c.A.Rows/rows, add)
	}
	for i, squares := range c.cellErrors {
		c.cellErrors[i] = eps * math.Sqrt(squares/12*float64(c.A.Rows)/float64(rows))
	}
}

// scoreError returns the expected length of what the cells' errors add to A·x, for x in the model's coordinates.
func (c *coordinates) scoreError(x []float64) float64 {
	c.measureCells()
	return math.Sqrt(productSquares(x, c.cellErrors))
}

// riseFromCells estimates how far the optimum for the float64 cells is above that for the file's own, to three
// standard deviations. The errors shift the scores, and turn the columns. It follows riseFromRounding.
func (o *objective) riseFromCells(bend, slopes float64) float64 {
	c := o.shearing
	if c == nil {
		return 0
	}
	rows, shift := float64(o.observed), c.scoreError(o.rounding.at.X)
	shifted := bend * shift * shift * min(float64(len(o.live))/rows, 1)
	turned := dot(c.residualErrors, c.residualErrors) * slopes * slopes / rows / bend
	return 9 * (float64(shifted) + float64(turned)) / 2
}
