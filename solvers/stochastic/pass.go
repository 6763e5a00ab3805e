package stochastic

import (
	"math"
	"unsafe"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/rowsum"
	"github.com/optbench/optbench/solvers/rt/panel"
)

// pass is what every way of taking steps works on.
type pass struct {
	Work
	method Method
	traits solvers.Traits
	// data has no RowSum if the problem has Batches instead.
	data  rowsum.Rows
	sum   solvers.Batches
	batch int
	// seen counts the rows that have been through a step.
	seen   int
	slopes []float64
	// l1 is the L1 weight over the number of rows, and kept the per-row state.
	l1   float64
	kept []float64
	// rows are the batch's, and probed counts the rows that have been read at other points than x.
	rows   []int32
	probed int
	// norms holds the rows' lengths, if the formulas read them.
	norms []float64
	whole *solvers.Problem
	// b is the present row's entry in B.
	b float64
	// fetched keeps prefetch's loads from being compiled away.
	fetched uint64
}

// stepper takes the steps of an epoch.
type stepper interface {
	// begin prepares for a solve from p.X.
	begin(p *pass)
	// steps takes one step for each batch of rows. It may keep p.X in a form of its own.
	steps(p *pass, rows []int32)
	// point writes the present point to x. Between epochs, it has no effect on later steps.
	point(p *pass, x []float64)
}

// start starts the method itself, and not its linear form.
func (p *pass) start() {
	clear(p.Sum)
	clear(p.Lambda)
	vector.Fill(p.Lambda[:p.sum.Penalised], 2*p.L2/p.Rows)
	p.kept = p.startKept(p.method, p.kept, p.traits.Kept, p.sum.Rows)
}

// weigh returns the multiple of row j that goes into g_loss, given its score. It leaves the row's loss in Loss.
func (p *pass) weigh(j int, z float64) float64 {
	slope := p.data.Slope(z, p.data.B[j])
	if p.traits.Losses {
		p.Loss = p.data.Loss(z, p.data.B[j])
	}
	if !p.traits.Weighs {
		return slope
	}
	if p.traits.Norms {
		p.Norm = p.norms[j]
	}
	p.b, p.Response = p.data.B[j], p.data.B[j]
	if p.data.Responses != nil {
		p.Response = p.data.Responses[j]
	}
	p.Score, p.Slope, p.Kept = z, slope, p.kept[j*p.traits.Kept:][:p.traits.Kept]
	p.method.Row(&p.Work)
	return p.Weight
}

// Probe implements Prober for the batch.
func (p *pass) Probe(at, g []float64) (value float64) {
	for i, lambda := range p.Lambda {
		g[i] = lambda * at[i]
	}
	p.probed += len(p.rows)
	if p.traits.Losses {
		value = panel.Dot(g, at) / 2
	}
	if p.data.RowSum == nil {
		vector.Scale(g, p.Size)
		value += p.sum.Add(p.rows, at, g) / p.Size
		vector.Scale(g, 1/p.Size)
		return value
	}
	for _, j := range p.rows {
		z, b := p.data.Score(int(j), at), p.data.B[j]
		p.data.AddRow(g, int(j), p.data.Slope(z, b)/p.Size)
		if p.traits.Losses {
			value += p.data.Loss(z, b) / p.Size
		}
	}
	return value
}

// WholeGradient implements Oracle.
func (p *pass) WholeGradient(at, g []float64) {
	p.whole.Evaluate(at, g)
	vector.Scale(g, 1/p.Rows)
	p.probed += p.sum.Rows
}

// Conjugate implements Oracle.
func (p *pass) Conjugate(u float64) float64 { return p.data.Conjugate(u, p.b) }

// count notes that a batch has been through a step.
func (p *pass) count(rows int) {
	p.K++
	p.seen += rows
	p.Epoch = float64(p.seen) / p.Rows
}

// prefetch brings shuffled rows, or their starts, into the cache. Here the loads
// overlap; within the steps each would wait for the step before. columns is the
// matrix's Index, or what stands in for it.
func prefetch[I vector.Index](p *pass, rows []int32, columns []I) {
	const line, reach, cached = 64, 2048, 512 << 10 // in bytes
	a, sum, size := p.data.A, uint64(0), int(unsafe.Sizeof(I(0)))
	kept := p.traits.Kept
	if size*len(columns)+8*(len(a.Value)+len(a.Dense)+2*len(p.kept)) <= cached {
		// Misses that near cost less than these loops.
		return
	}
	for _, j := range rows {
		var index []I
		_, cells := a.Row(int(j))
		if a.Sparse() {
			index, _ = rowIn(a, columns, int(j))
		}
		sum += math.Float64bits(p.data.B[j])
		if len(index) > 0 {
			sum += uint64(index[0] + index[len(index)-1])
		}
		if kept > 0 {
			sum += math.Float64bits(p.kept[int(j)*kept])
		}
		for k := line / size; k < min(len(index), reach/size); k += line / size {
			sum += uint64(index[k])
		}
		for k := 0; k < min(len(cells), reach/8); k += line / 8 {
			sum += math.Float64bits(cells[k])
		}
	}
	p.fetched = sum
}
