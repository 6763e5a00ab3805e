package solvers

import "math"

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
// overlap; within the steps each would wait for the step before.
func (p *pass) prefetch(rows []int32) {
	const line, reach = 64, 2048 // in bytes
	a, sum := p.data.A, uint64(0)
	for _, j := range rows {
		index, cells := a.row(int(j))
		if sum += math.Float64bits(p.data.B[j]); len(index) > 0 {
			sum += uint64(index[0] + index[len(index)-1])
		}
		for k := line / 4; k < min(len(index), reach/4); k += line / 4 {
			sum += uint64(index[k])
		}
		for k := 0; k < min(len(cells), reach/8); k += line / 8 {
			sum += math.Float64bits(cells[k])
		}
	}
	p.fetched = sum
}

// row returns row j's cells, which are nil if they are all 1, and their columns if m is sparse.
func (m *Matrix) row(j int) (index []int32, cells []float64) {
	if !m.Sparse() {
		return nil, m.Dense[j*m.Cols:][:m.Cols]
	}
	from, to := m.Start[j], m.Start[j+1]
	if m.Value != nil {
		cells = m.Value[from:to]
	}
	return m.Index[from:to], cells
}

// sparseDot returns a sparse row times x, in four lanes to hide the additions' latency.
func sparseDot(x []float64, index []int32, cells []float64) float64 {
	var s0, s1, s2, s3 float64
	k := 0
	if cells == nil {
		for ; k < len(index)-3; k += 4 {
			i := (*[4]int32)(index[k : k+4 : k+4])
			s0, s1, s2, s3 = s0+x[i[0]], s1+x[i[1]], s2+x[i[2]], s3+x[i[3]]
		}
		for ; k < len(index); k++ {
			s0 += x[index[k]]
		}
		return (s0 + s2) + (s1 + s3)
	}
	for cells = cells[:len(index)]; k < len(index)-3; k += 4 {
		i, a := (*[4]int32)(index[k:k+4:k+4]), (*[4]float64)(cells[k:k+4:k+4])
		s0, s1 = s0+float64(a[0]*x[i[0]]), s1+float64(a[1]*x[i[1]])
		s2, s3 = s2+float64(a[2]*x[i[2]]), s3+float64(a[3]*x[i[3]])
	}
	for ; k < len(index); k++ {
		s0 += float64(cells[k] * x[index[k]])
	}
	return (s0 + s2) + (s1 + s3)
}

// sparseAdd adds weight times a sparse row to x.
func sparseAdd(x []float64, index []int32, cells []float64, weight float64) {
	k := 0
	if cells == nil {
		for ; k < len(index)-3; k += 4 {
			i := (*[4]int32)(index[k : k+4 : k+4])
			x[i[0]] += weight
			x[i[1]] += weight
			x[i[2]] += weight
			x[i[3]] += weight
		}
		for ; k < len(index); k++ {
			x[index[k]] += weight
		}
		return
	}
	for cells = cells[:len(index)]; k < len(index)-3; k += 4 {
		i, a := (*[4]int32)(index[k:k+4:k+4]), (*[4]float64)(cells[k:k+4:k+4])
		x[i[0]] += float64(weight * a[0])
		x[i[1]] += float64(weight * a[1])
		x[i[2]] += float64(weight * a[2])
		x[i[3]] += float64(weight * a[3])
	}
	for ; k < len(index); k++ {
		x[index[k]] += float64(weight * cells[k])
	}
}
