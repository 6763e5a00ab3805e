package stochastic

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/rowsum"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/rt/panel"
	"github.com/optbench/optbench/solvers/rt/store"
)

// fullBatch puts a Method behind the line-search driver, for a function that
// is no sum over rows. It is then one row, and each step is an epoch.
type fullBatch struct {
	method Method
	traits solvers.Traits
	work   Work
	solvers.Prober
	// kept holds the per-row state of each coordinate, which stands in for a row.
	kept []float64
}

func (b *fullBatch) Allocate(n int) {
	b.work.allocate(n)
	b.method.Allocate(n)
}

func (b *fullBatch) Start(w *linesearch.Work) {
	r := &b.work
	r.X, r.L1, r.Smooth, r.Oracle, b.Prober = w.X, w.L1, w.Smooth, b, w.Oracle
	r.Term, r.Draws, r.Optimum = w.Term, w.Draws, w.Optimum
	r.K, r.Epoch, r.Rows, r.Size, r.Smoothness = 0, 0, 1, 1, linesearch.Smoothness(w.Oracle, smoothnessRounds, w.X, w.G, r.XNew, r.Sum, r.Lambda)
	clear(r.Lambda)
	b.kept = r.startKept(b.method, b.kept, b.traits.Kept, len(w.X))
}

func (b *fullBatch) Direction(w *linesearch.Work) {
	r := &b.work
	r.X, r.K, r.Epoch, r.Smooth, r.Loss, r.Row, r.Weight = w.X, w.K, w.K, w.Smooth, w.Smooth, w.G, 1
	b.method.Epoch(r)
	if size := b.traits.Kept; b.traits.Weighs {
		for i, slope := range w.G {
			r.Kept, r.Slope, r.Score, r.Norm = b.kept[i*size:][:size], slope, w.X[i], 1
			b.method.Row(r)
			r.Sum[i] = r.Weight
		}
		r.Row, r.Weight = r.Sum, 1
	}
	b.method.Update(r)
	w.Search, w.Alpha, w.Slope, w.Caps, r.Caps = solvers.NoSearch, 1, -1, w.Caps+r.Caps, 0
}

func (b *fullBatch) Trial(w *linesearch.Work) {
	copy(w.XNew, b.work.XNew)
	w.Term.Clip(w.XNew)
	w.Moved, w.PenaltyNew = !slices.Equal(w.XNew, w.X), 0
	for i, weight := range w.L1 {
		w.PenaltyNew += float64(weight * math.Abs(w.XNew[i]))
	}
}

// Slope serves only to reveal a gradient that is not finite.
func (*fullBatch) Slope(w *linesearch.Work) { w.SlopeNew = panel.Dot(w.GNew, w.XNew) }

func (b *fullBatch) WholeGradient(at, g []float64) { b.Probe(at, g) }

// Conjugate is not called, since a spec that reads it is refused such a problem.
func (*fullBatch) Conjugate(float64) float64 { return math.NaN() }

func (b *fullBatch) Report(w *linesearch.Work) {
	b.work.X, b.work.K, b.work.Reported = w.X, w.K, w.Reported
	b.method.(Reporter).Report(&b.work)
}

// Digest has nothing to say, since only chance excuses a null step here.
func (*fullBatch) Digest(*linesearch.Work)     {}
func (*fullBatch) Accept(*linesearch.Work)     {}
func (*fullBatch) Reject(*linesearch.Work)     {}
func (*fullBatch) Update(*linesearch.Work)     {}
func (*fullBatch) Residual(w *linesearch.Work) { w.SetResidual() }

const smoothnessRounds = 6

// Smoothness estimates the greatest curvature of a row at x, or without rows that of f, whose gradient there is g.
func Smoothness(p *solvers.Problem, x, g []float64) float64 {
	if p.Rows != nil {
		return rowsum.Rows{RowSum: p.Rows}.Smoothness(x)
	} else if b := p.Batches; b != nil {
		return b.Smoothness() + 2*b.L2/float64(b.Rows)
	}
	spare := store.Vectors(3, len(x))
	return linesearch.Smoothness(linesearch.OracleAt(p, x, g), smoothnessRounds, x, g, spare[0], spare[1], spare[2])
}
