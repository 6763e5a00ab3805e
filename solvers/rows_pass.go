package solvers

import (
	"math"
	"unsafe"
)

// pass is what every way of taking steps works on.
type pass struct {
	RowsWork
	data  *RowSum
	batch int
	// seen counts the rows that have been through a step.
	seen   int
	slopes []float64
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

// count notes that a batch has been through a step.
func (p *pass) count(rows int) {
	p.K++
	p.seen += rows
	p.Epoch = float64(p.seen) / p.Rows
}

// prefetch brings shuffled rows, or their starts, into the cache. Here the loads
// overlap; within the steps each would wait for the step before. columns is the
// matrix's Index, or what stands in for it.
func prefetch[I column](p *pass, rows []int32, columns []I) {
	const line, reach, cached = 64, 2048, 2 << 20 // in bytes
	a, sum, size := p.data.A, uint64(0), int(unsafe.Sizeof(I(0)))
	if size*len(columns)+8*(len(a.Value)+len(a.Dense)) <= cached {
		// Misses that near cost less than these loops.
		return
	}
	for _, j := range rows {
		index, cells := rowIn(a, columns, int(j))
		if sum += math.Float64bits(p.data.B[j]); len(index) > 0 {
			sum += uint64(index[0] + index[len(index)-1])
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
