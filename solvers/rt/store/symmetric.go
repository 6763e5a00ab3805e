package store

// Band is the number of rows that a Symmetric hands to its kernel at a time.
const Band = 4

// Symmetric is a symmetric matrix H = T + T', of which only T is stored. T is
// lower triangular in blocks of Band×Band, so the rows of a band are equally
// long, fill whole vector registers, and need no special case at the diagonal.
//
// Outer products wait in Left and Right, and are added in the pass that next
// multiplies by a vector, so an update and a product read T once between them.
type Symmetric struct {
	// Left, Right, In and Out are padded with zeros to whole bands.
	Left, Right [][]float64
	In, Out     []float64

	n, waiting int
	cells      []float64
	kernel     BandKernel
}

// BandKernel works on the rows of T from first on, which lie end to end in band.
// It adds each Left·Right' to them, and then their share of (T + T')·In to Out.
type BandKernel func(first int, band []float64)

// NewSymmetric returns an n×n matrix of zeros, in which rank outer products can wait.
func NewSymmetric(n, rank int, kernel BandKernel) Symmetric {
	padded := (n + Band - 1) / Band * Band
	return Symmetric{
		Left: Vectors(rank, padded), Right: Vectors(rank, padded),
		In: make([]float64, padded), Out: make([]float64, padded),
		n: n, cells: make([]float64, bandStart(padded)), kernel: kernel,
	}
}

// bandStart counts the cells above the band that begins at row first.
func bandStart(first int) int { return first * (first + Band) / 2 }

func (h *Symmetric) cell(i, j int) *float64 {
	first := i / Band * Band
	return &h.cells[bandStart(first)+(i-first)*(first+Band)+j]
}

// Clear sets the matrix to zero.
func (h *Symmetric) Clear() {
	clear(h.cells)
	h.dropWaiting()
}

// Scale multiplies the matrix by c.
func (h *Symmetric) Scale(c float64) {
	h.settle()
	for i := range h.cells {
		h.cells[i] *= c
	}
}

// AddDiagonal adds diag(d).
func (h *Symmetric) AddDiagonal(d []float64) {
	for i, v := range d {
		*h.cell(i, i) += float64(v / 2)
	}
}

// AddOuter adds left·right'. The products of one update must sum to a symmetric matrix.
func (h *Symmetric) AddOuter(left, right []float64) {
	if h.waiting == len(h.Left) {
		h.settle()
	}
	copy(h.Left[h.waiting], left)
	copy(h.Right[h.waiting], right)
	h.waiting++
}

// Multiply writes H·v to product.
func (h *Symmetric) Multiply(v, product []float64) {
	copy(h.In, v)
	h.pass()
	copy(product, h.Out)
}

// Diagonal writes the diagonal to d.
func (h *Symmetric) Diagonal(d []float64) {
	h.settle()
	for i := range d {
		d[i] = 2 * *h.cell(i, i)
	}
}

// AddTo adds c·H to the n×n matrix dense.
func (h *Symmetric) AddTo(c float64, dense []float64) {
	h.settle()
	for i := range h.n {
		for j := range min(h.n, i/Band*Band+Band) {
			t := float64(c * *h.cell(i, j))
			dense[i*h.n+j] += t
			dense[j*h.n+i] += t
		}
	}
}

func (h *Symmetric) settle() {
	if h.waiting > 0 {
		h.pass()
	}
}

func (h *Symmetric) pass() {
	clear(h.Out)
	for first := len(h.In) - Band; first >= 0; first -= Band {
		// T holds half of each diagonal block. Bands above never reach these columns.
		for _, right := range h.Right[:h.waiting] {
			block := (*[Band]float64)(right[first:])
			for j := range block {
				block[j] /= 2
			}
		}
		h.kernel(first, h.cells[bandStart(first):bandStart(first+Band)])
	}
	h.dropWaiting()
}

func (h *Symmetric) dropWaiting() {
	for t := range h.waiting {
		clear(h.Left[t])
		clear(h.Right[t])
	}
	h.waiting = 0
}
