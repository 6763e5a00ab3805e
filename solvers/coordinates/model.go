package coordinates

import (
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// A model keeps f's slopes within reach while single coordinates move.
type model interface {
	// begin starts from x, where the gradient is g, and writes a bound on the curvature in each coordinate.
	begin(p *solvers.Problem, x, g, curvature []float64)
	// slope returns the one in coordinate j, whose value is x.
	slope(j int, x float64) float64
	// move adds to coordinate j.
	move(j int, by float64)
}

// gram is a quadratic whose whole Hessian is at hand. A step that moves costs n, and any other nothing.
type gram struct{ cells, g []float64 }

func (m *gram) begin(p *solvers.Problem, x, g, curvature []float64) {
	n := len(x)
	m.cells, m.g = store.Resize(m.cells, n*n), append(m.g[:0], g...)
	p.Hessian(x, m.cells)
	for j := range curvature {
		curvature[j] = m.cells[j*n+j]
	}
}

func (m *gram) slope(j int, _ float64) float64 { return m.g[j] }

func (m *gram) move(j int, by float64) { vector.Axpy(m.g, m.cells[j*len(m.g):], by) }

// repaysGram reports whether a quadratic's Hessian costs only a few passes to form, and then makes each far cheaper.
// A greedy order needs every slope at every step, so for that it is enough that it fits in 128 MiB.
func repaysGram(p *solvers.Problem, n int, greedy bool) bool {
	// Forming it costs as much as a pass for every 8 columns of dense data, or for every non-zero in a row of sparse data.
	const mostPasses, mostGreedy = 32, 4096
	if p.Quadratic == nil || p.Hessian == nil {
		return false
	} else if p.Quadratic.Rows == nil || greedy && n <= mostGreedy {
		return true
	}
	a := p.Quadratic.Rows.A
	return 4*n*n <= len(a.Dense)+len(a.Index) && len(a.Dense)/8+len(a.Index) <= mostPasses*a.Rows
}

// quadratic is one whose Hessian is Aᵀ·diag(bends)·A plus a diagonal. A step costs its column's non-zeros.
type quadratic struct {
	*columns
	*solvers.Quadratic
	// The slopes are offset + Aᵀ·change + ridge·x, where change is what the rows' own have gained since the start.
	offset, change []float64
	// owed times the dense column moved is yet to be added to change. The next slope does that in its own sweep, while its column comes from memory.
	moved []float64
	owed  float64
}

func (m *quadratic) begin(p *solvers.Problem, x, g, curvature []float64) {
	m.Quadratic, m.offset = p.Quadratic, store.Resize(m.offset, len(x))
	m.load(m.Rows)
	m.change, m.moved = m.rowVector(m.change), nil
	for j := range x {
		m.offset[j] = g[j] - float64((m.ridge(j)+m.Shift)*x[j])
		curvature[j] = m.squares(j, m.Bends) + m.ridge(j) + m.Shift
	}
}

func (m *quadratic) slope(j int, x float64) float64 {
	var dot float64
	if m.moved != nil {
		_, cells := m.transposed.Row(j)
		dot, m.moved = vector.AxpyDot(m.change, m.moved, cells, m.owed), nil
	} else {
		dot = m.dot(j, m.change)
	}
	return m.offset[j] + dot + float64((m.ridge(j)+m.Shift)*x)
}

func (m *quadratic) move(j int, by float64) {
	if m.transposed.Sparse() || len(m.Bends) > 1 {
		m.add(j, by, m.Bends, m.change)
		return
	}
	m.settle()
	_, m.moved = m.transposed.Row(j)
	m.owed = by * m.Bends[0]
}

// settle brings change up to date.
func (m *quadratic) settle() {
	if m.moved != nil {
		vector.Axpy(m.change, m.moved, m.owed)
		m.moved = nil
	}
}

// general is any other linear model. A step also costs a slope of the loss for each of its column's non-zeros.
type general struct {
	*columns
	scores, slopes []float64
}

var unweighted = []float64{1}

func (m *general) begin(p *solvers.Problem, x, _, curvature []float64) {
	m.load(p.Rows)
	m.scores, m.slopes = m.rowVector(m.scores), m.rowVector(m.slopes)
	for i, b := range m.rows.B {
		m.scores[i] = m.rows.Score(i, x)
		m.slopes[i] = m.rows.BendAhead(m.scores[i], b)
	}
	for j := range x {
		curvature[j] = m.squares(j, m.slopes) + m.ridge(j)
	}
	m.refresh()
}

func (m *general) refresh() {
	if m.rows.Slopes != nil {
		m.rows.Slopes(m.scores, m.rows.B, m.slopes)
		return
	}
	for i, b := range m.rows.B {
		m.slopes[i] = m.rows.Slope(m.scores[i], b)
	}
}

func (m *general) slope(j int, x float64) float64 { return m.dot(j, m.slopes) + float64(m.ridge(j)*x) }

func (m *general) move(j int, by float64) {
	// A slope costs about so many times as much alone as among all.
	const vectorised = 4
	m.add(j, by, unweighted, m.scores)
	touched, _ := m.transposed.Row(j)
	if !m.transposed.Sparse() || vectorised*len(touched) > len(m.scores) {
		m.refresh()
		return
	}
	for _, i := range touched {
		m.slopes[i] = m.rows.Slope(m.scores[i], m.rows.B[i])
	}
}
