package objective

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/storage"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Objective evaluates a model's smooth part f and its derivatives. Others only read its exported fields.
type Objective struct {
	Model
	storage.Data
	// In standardised coordinates each has its own Strengths, and penalty rows may follow the Observed ones.
	Strengths []Strength
	Observed  int

	Norms      []float64 // the length of each coordinate's column, the intercept's included
	Live       []int     // the coordinates whose length is not 0
	LossAtZero float64
	// offsetLength is that of the offsets, and weightLength that of the weights.
	offsetLength, weightLength float64
	// squaresAtZero is the sum of those of the slopes at 0.
	squaresAtZero float64

	// at holds the scores of the point scored, where the total loss is loss. That is empty if no point is known.
	at     Scores
	scored []float64
	loss   float64

	// pull is Aᵀ·slope there, if pulled is set.
	pull   []float64
	pulled bool

	// normal is nil if that form does not pay, once this is decided.
	normal    *normal
	decided   bool
	classes   *classes
	expansion expansion
	// atZero is the loss's gradient at 0, and sums has each column's. slopesAtZero is made on first use.
	atZero, sums, slopesAtZero []float64
	// These are what its problem points to.
	sum       solvers.RowSum
	quadratic solvers.Quadratic
	bends     []float64
	// rows are those that sumLoss and setBends work on.
	rows              *Scores
	sumLoss, setBends storage.OnRows
}

// Scores holds Z = A·x and the loss's derivatives there, for each row. With several
// classes they are laid out as in a Block, and Pairs has the rest of each row's Hessian, as Coupled.Bends writes it.
type Scores struct {
	Z, Slope, Bend []float64
	Pairs          [][]float64
}

// Strength holds the multiples of |x| and x².
type Strength struct{ L1, L2 float64 }

// New checks a model, and returns its objective.
func New(m Model) (*Objective, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	m = m.Weighted()
	o, err := Pack(m, m.A.Rows, nil)
	if err != nil {
		return nil, err
	}
	return o, m.checkEmpty(o.Norms)
}

// Pack is New for a model that was made from a checked one.
func Pack(m Model, observed int, strengths []Strength) (*Objective, error) {
	o, norms := allocate(m, observed, strengths), make([]float64, m.Unknowns()/m.Width())
	vector.Make(len(norms), 0, &o.sums, &o.atZero)
	if !o.measureByGram(o.sums, norms) {
		o.Moments(o.at.Slope[:m.A.Rows], o.sums, norms, o.atZero)
	}
	if o.classes != nil { // That was only the first class's.
		o.atZero = nil
	}
	for i, squares := range norms {
		if !fmath.Finite(squares) {
			return nil, fmt.Errorf("column %d of %d has a missing cell, or cells whose squares overflow", i+1, m.A.Cols)
		}
		norms[i] = math.Sqrt(squares)
	}
	return o.measured(ForClasses(norms, m.Width())), nil
}

// ForClasses returns what each column has as what each of its coordinates has.
func ForClasses[T any](columns []T, width int) []T {
	if width == 1 || columns == nil {
		return columns
	}
	coordinates := make([]T, len(columns)*width)
	for i := range coordinates {
		coordinates[i] = columns[i/width]
	}
	return coordinates
}

// Sums returns that of each column's cells.
func (o *Objective) Sums() []float64 { return o.sums }

// GradientAtZero returns the loss's, or nil if it is not known.
func (o *Objective) GradientAtZero() []float64 { return o.atZero }

func allocate(m Model, observed int, strengths []Strength) *Objective {
	o := &Objective{Model: m, Strengths: strengths, Observed: observed}
	o.Hold(m.A, m.Intercept, m.Width(), m.Threads, o)
	o.MakeRowVectors(&o.at.Z, &o.at.Slope, &o.at.Bend)
	o.bindRows()
	if m.Loss.Coupled != nil {
		o.classes, o.Observed = newClasses(&m, observed), len(o.at.Z)
		o.sumLoss = func(from, to int) float64 { return o.classes.sum(o.rows.Z, o.rows.Slope, from, to) }
		o.setBends = func(from, to int) float64 {
			o.classes.bends(o.rows, from, to)
			return 0
		}
		o.weightLength = math.Sqrt(vector.Dot(o.classes.all.Weights, o.classes.all.Weights))
	}
	if m.Offset != nil {
		o.offsetLength = math.Sqrt(vector.Dot(m.Offset, m.Offset))
	}
	o.LossAtZero = o.TotalLoss(o.at.Z, o.at.Slope)
	o.squaresAtZero = vector.Dot(o.at.Slope, o.at.Slope)
	return o
}

func (o *Objective) bindRows() {
	o.sumLoss = func(from, to int) float64 { return o.Loss.Sum(o.rows.Z[from:to], o.B[from:to], o.rows.Slope[from:to]) }
	o.setBends = func(from, to int) float64 {
		o.Loss.Bends(o.rows.Z[from:to], o.B[from:to], o.rows.Bend[from:to])
		return 0
	}
}

// zeroSlopes returns the rows' slopes where their scores are 0.
func (o *Objective) zeroSlopes() []float64 {
	if o.slopesAtZero == nil {
		o.slopesAtZero = make([]float64, len(o.at.Z))
		o.TotalLoss(make([]float64, len(o.at.Z)), o.slopesAtZero)
	}
	return o.slopesAtZero
}

// TotalLoss returns that of all the rows, and writes their slopes.
func (o *Objective) TotalLoss(z, slope []float64) float64 {
	if o.classes != nil {
		return o.classes.sum(z, slope, 0, o.A.Rows)
	}
	return o.Loss.Sum(z, o.B, slope)
}

// measured gives o the lengths of its columns.
func (o *Objective) measured(norms []float64) *Objective {
	count := 0
	for _, length := range norms {
		count += int(min(math.Float64bits(length), 1))
	}
	o.Norms, o.Live = norms, make([]int, count+1)
	// Empty columns are too irregular for a branch.
	count = 0
	for i, length := range norms {
		o.Live[count] = i
		count += int(min(math.Float64bits(length), 1))
	}
	o.Live = o.Live[:count]
	return o
}

// Penalties returns the strengths of coordinate i.
func (o *Objective) Penalties(i int) (l1, l2 float64) {
	if o.Strengths != nil {
		return o.Strengths[i].L1, o.Strengths[i].L2
	}
	return o.Model.Penalties(i)
}

// SetL1 changes the weight of an L1 term. Problems that were made before keep the old one, and must not be used.
func (o *Objective) SetL1(l1 float64) {
	o.L1 = l1
	for i, s := range o.Strengths {
		o.Strengths[i].L1 = fmath.If(s.L1 > 0, l1, 0)
	}
}

// Score sets the scores of x and their slopes, and returns the total loss.
func (o *Objective) Score(rows *Scores, x []float64) float64 {
	o.rows = rows
	return o.TimesThen(rows.Z, x, o.sumLoss)
}

// scoreOwn is Score into the objective's own vectors.
func (o *Objective) scoreOwn(x []float64) float64 {
	if !o.Streams() || o.knowsPull(x) {
		return o.note(x, o.Score(&o.at, x))
	}
	// Most points are accepted, and their gradient costs little while the data is in the cache.
	o.rows, o.pull = &o.at, store.Resize(o.pull, len(x))
	o.note(x, o.Stream(o.at.Z, o.at.Slope, x, o.pull, o.sumLoss))
	o.pulled = true
	return o.loss
}

// Recall writes the scores of x, their slopes and, unless c is nil, Aᵀ·slope. It returns the total loss, and repeats no work of the last evaluation.
func (o *Objective) Recall(rows *Scores, x, c []float64) float64 {
	loss := o.scoreUnlessKnown(x)
	copy(rows.Z, o.at.Z)
	copy(rows.Slope, o.at.Slope)
	if c != nil {
		copy(c, o.pullAtScores())
	}
	return loss
}

// LossAndGradient returns the total loss at x and its gradient, from the rows. That lasts until the next evaluation.
func (o *Objective) LossAndGradient(x []float64) (float64, []float64) {
	return o.scoreUnlessKnown(x), o.pullAtScores()
}

// knowsPull reports whether x is 0, where the gradient was found with the columns' lengths.
func (o *Objective) knowsPull(x []float64) bool {
	return o.atZero != nil && !slices.ContainsFunc(x, func(v float64) bool { return v != 0 })
}

func (o *Objective) pullAtScores() []float64 {
	if o.knowsPull(o.scored) {
		return o.atZero
	}
	if !o.pulled {
		o.pull, o.pulled = store.Resize(o.pull, o.Unknowns()), true
		o.Transposed(o.pull, o.at.Slope, false)
	}
	return o.pull
}

func (o *Objective) note(x []float64, loss float64) float64 {
	o.scored, o.loss, o.pulled = append(o.scored[:0], x...), loss, false
	return loss
}

func (o *Objective) scoreUnlessKnown(x []float64) float64 {
	if slices.Equal(o.scored, x) {
		return o.loss
	}
	return o.scoreOwn(x)
}

// LastScores returns A·x at the point last evaluated by rows.
func (o *Objective) LastScores() []float64 { return o.at.Z }

// SlopesAt returns the rows' slopes at x. They last until the next evaluation.
func (o *Objective) SlopesAt(x []float64) []float64 {
	o.scoreUnlessKnown(x)
	return o.at.Slope
}

// SlopesAsRead is SlopesAt for one use that would not repay a layout.
func (o *Objective) SlopesAsRead(x []float64) []float64 {
	o.note(nil, 0)
	clear(o.at.Z)
	if slices.ContainsFunc(x, func(x float64) bool { return x != 0 }) {
		o.TimesAsRead(o.at.Z, x)
	}
	o.TotalLoss(o.at.Z, o.at.Slope)
	return o.at.Slope
}

// Bends sets the rows' second derivatives.
func (o *Objective) Bends(rows *Scores) {
	for o.classes != nil && len(rows.Pairs) < 2*o.classes.Pairs {
		rows.Pairs = append(rows.Pairs, make([]float64, len(rows.Z)))
	}
	if o.Loss.Quadratic && o.Observed == o.A.Rows {
		vector.Fill(rows.Bend[copy(rows.Bend, o.constantBends()):], o.bends[0])
		return
	}
	o.rows = rows
	o.OverRows(o.setBends)
}

// Bend sets out to each row's second derivative times its part of v. With several classes those must be two vectors.
func (o *Objective) Bend(rows *Scores, v, out []float64) {
	if o.classes != nil {
		o.classes.bend(rows, v, out)
		return
	}
	vector.Product(rows.Bend, v, out)
}

func (o *Objective) sweeps() bool { return o.Threads <= 1 && !o.InNormalForm() && o.Sweeps() }

// Eval returns f(x), and writes its gradient.
func (o *Objective) Eval(x, g []float64) float64 {
	if !o.sweeps() || o.knowsPull(x) {
		f := o.Value(x)
		o.gradient(x, g)
		return f
	}
	o.rows = &o.at
	o.Sweep(o.at.Z, o.at.Slope, x, g, func(from, to int) { o.sumLoss(from, to) })
	o.note(x, o.OverRows(o.sumLoss))
	o.pull, o.pulled = append(o.pull[:0], g...), true
	o.AddRidge(g, x)
	return o.WithRidge(o.loss, x)
}

// Value returns f(x).
func (o *Objective) Value(x []float64) float64 {
	if o.InNormalForm() {
		if loss, accurate := o.normalLoss(x); accurate {
			return o.WithRidge(loss, x)
		}
	}
	return o.ValueByRows(x)
}

// ValueByRows is Value without the rounding of AᵀA.
func (o *Objective) ValueByRows(x []float64) float64 {
	if o.IsView() { // whose stages often begin at a point that has just been looked at
		return o.WithRidge(o.scoreUnlessKnown(x), x)
	}
	return o.WithRidge(o.scoreOwn(x), x)
}

// WithRidge adds the L2 term at x to f.
func (o *Objective) WithRidge(f float64, x []float64) float64 {
	if o.L2 > 0 && o.Strengths == nil {
		return f + float64(o.L2*vector.Dot(x[:o.Penalised()], x))
	}
	ridge := 0.0
	for i, w := range o.Strengths {
		ridge += float64(w.L2 * x[i] * x[i])
	}
	return f + ridge
}

// Lasso returns the L1 term or the penalty, which Value leaves out.
func (o *Objective) Lasso(x []float64) (term float64) {
	for i, xi := range x {
		l1, _ := o.Penalties(i)
		term += float64(l1 * math.Abs(xi))
	}
	return term + o.PenaltyValue(x)
}

func (o *Objective) gradient(x, g []float64) {
	if f := o.normal; f != nil && f.current {
		copy(g, f.slope)
		vector.Axpy(g, f.image, f.bend)
	} else {
		copy(g, o.pullAtScores())
	}
	o.AddRidge(g, x)
}

// AddRidge adds the L2 term's gradient at x to g.
func (o *Objective) AddRidge(g, x []float64) {
	if o.L2 > 0 && o.Strengths == nil {
		vector.Axpy(g[:o.Penalised()], x, 2*o.L2)
	}
	for i, w := range o.Strengths {
		g[i] += float64(2 * w.L2 * x[i])
	}
}

// Problem returns the callbacks and the term, with no certificate.
func (o *Objective) Problem() *solvers.Problem {
	p := &solvers.Problem{Eval: o.Eval, Value: o.Value, Gradient: o.gradient, Hessian: o.hessian, Curvature: o.curvature, L1: o.L1}
	p.HessianProduct, p.Residuals, p.Lower, p.Upper = o.hessianProduct, o.residuals(), o.Lower, o.Upper
	p.Penalty = o.Penalty
	if o.Plain() && o.classes != nil {
		p.Batches = o.batches()
	} else if o.Plain() {
		l := o.Loss
		o.sum = solvers.RowSum{A: o.A, B: o.B, Intercept: o.Intercept, L2: o.L2, Slope: l.Slope, Bend: l.Bend, Loss: l.Value, Conjugate: l.Conjugate, Slopes: l.Sum, Columns: &o.Data}
		if l.unweighted != nil {
			o.sum.Responses, o.sum.Offsets = l.unweighted.b, o.Offset
		}
		p.Rows = &o.sum
	}
	if o.Loss.Quadratic && o.Observed == o.A.Rows {
		o.quadratic = solvers.Quadratic{Rows: p.Rows, Bends: o.constantBends(), Gram: o.wholeGram}
		p.Quadratic = &o.quadratic
	}
	if o.Intercept {
		p.Unpenalised = o.Intercepts()
	} else if pivot := slices.Index(o.Strengths, Strength{}); pivot >= 0 && o.L1 > 0 {
		p.Unpenalised = []int{pivot}
	}
	return p
}

// Plain reports whether the objective is just its Model's, with no strengths or rows of its own.
func (o *Objective) Plain() bool {
	for i, w := range o.Strengths {
		if l1, l2 := o.Model.Penalties(i); w != (Strength{l1, l2}) {
			return false
		}
	}
	return o.Observed == o.A.Rows || o.classes != nil && o.classes.observed == o.A.Rows
}

// constantBends returns those of a quadratic loss: one for each row, or one for all.
func (o *Objective) constantBends() []float64 {
	if o.bends == nil {
		o.bends = make([]float64, max(len(o.Weights), 1))
		o.Loss.Bends(o.bends, o.B[:len(o.bends)], o.bends)
	}
	return o.bends
}

// ScoreRounding estimates the length of the rounding error in A·x.
func (o *Objective) ScoreRounding(x []float64) float64 {
	return vector.Eps * (vector.AbsoluteDot(x, o.Norms) + o.offsetLength)
}

// SlopeRounding estimates the length of that in the slopes which their own size and that of A·x do not show.
// It comes from adding an offset, or from the terms that cancel in a coupled loss.
func (o *Objective) SlopeRounding(rows *Scores) float64 {
	if o.Offset != nil {
		return vector.Eps * math.Sqrt(vector.ProductSquares(o.Offset, rows.Bend))
	}
	return vector.Eps * o.weightLength
}
