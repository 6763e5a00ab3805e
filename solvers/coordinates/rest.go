package coordinates

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// rests spares the steps that are sure not to move, and so changes no iterate.
//
// If a method is monotone in the slope, and stays put at two slopes, it does so at all between them. By Cauchy and
// Schwarz, a quadratic's slope in a coordinate changes by at most its column's length times the way that the scores
// have gone, both in the norm that the bends weight. So the coordinate rests until the scores have gone a known way.
type rests struct {
	// model is nil if no step is spared.
	model *quadratic
	// length is each column's, and until the way at which its coordinate wakes.
	length, until []float64
	// way adds up the distances between checkpoints, at the last of which the model's change was mark.
	// since bounds the distance from there, and touched counts the cells of the moves that it covers.
	mark       []float64
	way, since float64
	touched    int
	// pace is the way of the last pass, which began at passed.
	pace, passed float64
}

// begin follows the model's.
func (r *rests) begin(m *quadratic, curvature []float64) {
	if slices.ContainsFunc(m.Bends, func(bend float64) bool { return !(bend >= 0) }) {
		return
	}
	*r = rests{
		model: m, passed: math.Inf(-1),
		length: store.Resize(r.length, len(curvature)), until: store.Resize(r.until, len(curvature)), mark: append(r.mark[:0], m.change...),
	}
	clear(r.until)
	for j, c := range curvature {
		r.length[j] = math.Sqrt(c)
	}
}

func (r *rests) beginPass() { r.pace, r.passed = r.way+r.since-r.passed, r.way+r.since }

func (r *rests) holds(j int) bool { return r.way+r.since < r.until[j] }

// moved follows the model's move.
func (r *rests) moved(j int, by float64) {
	// A checkpoint reads the rows twice. So many cells for each row keep that to about a tenth of the moves' cost.
	const sparseCells, denseCells = 2, 16
	m := r.model
	r.since += float64(math.Abs(by) * r.length[j])
	r.touched += m.all[j].Len()
	if float64(r.touched) < float64(len(r.mark))*fmath.If(m.rows.A.Sparse(), sparseCells, denseCells) {
		return
	}
	m.settle()
	vector.Axpy(r.mark, m.change, -1)
	r.way, r.since, r.touched = r.way+math.Sqrt(r.squares(r.mark)), 0, 0
	copy(r.mark, m.change)
}

// squares returns the square of the distance that the scores go for a change in the rows' slopes.
func (r *rests) squares(change []float64) (sum float64) {
	bends := r.model.Bends
	if len(bends) == 1 {
		return vector.Dot(change, change) / bends[0]
	}
	for i, v := range change {
		if v != 0 {
			sum += v * v / bends[i]
		}
	}
	return sum
}

// stayed follows a step in coordinate j that did not move. The term only suggests how far the slope may change: the method decides.
func (r *rests) stayed(j int, method Method, w *Work) {
	// Rounding in the slopes may use the rest of the slack, of which so little is not worth having.
	const share, least = 0.9, 1e-6
	x, g, t := w.X, w.G, &w.Term
	falling := fmath.If(x == t.Lower, math.Inf(1), fmath.If(x > 0, -t.L1, t.L1)-g)
	rising := fmath.If(x == t.Upper, math.Inf(1), g+fmath.If(x < 0, -t.L1, t.L1))
	slack := float64(share * min(falling, rising))
	reach := share * slack / r.length[j]
	if !(2*reach > r.pace && slack > least*(math.Abs(g)+t.L1)) {
		return
	}
	for _, w.G = range [...]float64{g - slack, g + slack} {
		method.Update(w)
		if t.clip(w.XNew) != x {
			return
		}
	}
	r.until[j] = r.way - r.since + reach
}
