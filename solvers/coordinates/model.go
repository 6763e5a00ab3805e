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
type gram struct {
	// The Hessian is multiple·cells, plus the L2 term's and shift·I if it comes from the rows of a linear model.
	cells, own      []float64
	multiple, shift float64
	rows            *solvers.RowSum
	// g leaves out those two.
	g []float64
}

// borrow takes a linear model's AᵀA, and reports whether it has one.
func (m *gram) borrow(q *solvers.Quadratic) bool {
	m.cells, m.multiple, m.shift, m.rows = nil, 1, 0, nil
	if q == nil || q.Gram == nil {
		return false
	}
	if cells, multiple := q.Gram(); cells != nil {
		m.cells, m.multiple, m.shift, m.rows = cells, multiple, q.Shift, q.Rows
	}
	return m.cells != nil
}

func (m *gram) begin(p *solvers.Problem, x, g, curvature []float64) {
	n := len(x)
	if m.cells == nil {
		m.own = store.Resize(m.own, n*n)
		m.cells = m.own
		p.Hessian(x, m.cells)
	}
	m.g = store.Resize(m.g, n)
	for j := range curvature {
		m.g[j], curvature[j] = g[j]-float64(m.diagonal(j)*x[j]), float64(m.multiple*m.cells[j*n+j])+m.diagonal(j)
	}
}

func (m *gram) diagonal(j int) float64 {
	if m.rows == nil {
		return m.shift
	}
	return ridge(m.rows, j) + m.shift
}

func (m *gram) slope(j int, x float64) float64 { return m.g[j] + float64(m.diagonal(j)*x) }

func (m *gram) move(j int, by float64) { vector.Axpy(m.g, m.cells[j*len(m.g):], m.multiple*by) }

// centred is a quadratic whose columns have lost their means, by way of the model of the columns as they are. The intercept, which is last,
// is then independent of the others. So that model never moves it, and a slope there need only lose its mean's share of the intercept's.
type centred struct {
	model
	means, plain []float64
	// total is the curvature in the intercept. own is its slope here, and pulled that in the other model.
	total, own, pulled float64
}

func (m *centred) begin(p *solvers.Problem, x, g, curvature []float64) {
	// Of a column that is constant to so many digits, centring leaves only rounding.
	const least = 1e-12
	last := len(m.means)
	m.plain, m.own, m.pulled = append(m.plain[:0], g...), g[last], g[last]
	vector.Axpy(m.plain[:last], m.means, g[last])
	m.model.begin(p, x, m.plain, curvature)
	m.total = curvature[last] - p.Quadratic.Shift
	for j, mean := range m.means {
		curvature[j] = max(curvature[j]-float64(m.total*mean*mean), least*curvature[j])
	}
}

func (m *centred) slope(j int, x float64) float64 {
	if j == len(m.means) {
		return m.own
	}
	return m.model.slope(j, x) - float64(m.means[j]*m.pulled)
}

func (m *centred) move(j int, by float64) {
	if j == len(m.means) {
		m.own += float64(m.total * by)
		return
	}
	m.pulled += float64(m.total * m.means[j] * by)
	m.model.move(j, by)
}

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
		m.offset[j] = g[j] - float64((ridge(m.rows.RowSum, j)+m.Shift)*x[j])
		curvature[j] = m.all[j].Squares(m.Bends) + ridge(m.rows.RowSum, j) + m.Shift
	}
}

func (m *quadratic) slope(j int, x float64) float64 {
	var dot float64
	if m.moved != nil && m.all[j].Dense {
		dot, m.moved = vector.AxpyDot(m.change, m.moved, m.all[j].Cells, m.owed), nil
	} else {
		m.settle()
		dot = m.dot(j, m.change)
	}
	return m.offset[j] + dot + float64((ridge(m.rows.RowSum, j)+m.Shift)*x)
}

func (m *quadratic) move(j int, by float64) {
	if !m.all[j].Dense || len(m.Bends) > 1 {
		m.add(j, by, m.Bends, m.change)
		return
	}
	m.settle()
	m.moved, m.owed = m.all[j].Cells, by*m.Bends[0]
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
	m.rows.Scores(m.scores, x)
	for i, b := range m.rows.B {
		m.slopes[i] = m.rows.BendAhead(m.scores[i], b)
	}
	for j := range x {
		curvature[j] = m.all[j].Squares(m.slopes) + ridge(m.rows.RowSum, j)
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

func (m *general) slope(j int, x float64) float64 {
	return m.dot(j, m.slopes) + float64(ridge(m.rows.RowSum, j)*x)
}

func (m *general) move(j int, by float64) {
	// A slope costs about so many times as much alone as among all.
	const vectorised = 4
	m.add(j, by, unweighted, m.scores)
	column := &m.all[j]
	if vectorised*column.Len() > len(m.scores) {
		m.refresh()
		return
	}
	for k := range column.Len() {
		i := column.Row(k)
		m.slopes[i] = m.rows.Slope(m.scores[i], m.rows.B[i])
	}
}
