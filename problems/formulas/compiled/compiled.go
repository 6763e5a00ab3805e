// Package compiled is what the code generated from a problem's formulas needs
// at run time: a place to register, and storage.
package compiled

// Code holds a problem's generated functions, as solvers.Problem describes them.
// Those that a problem has no use for are nil. The caller clears every output first.
type Code struct {
	Value func(w *Work, x []float64) float64
	// Eval returns the value too.
	Eval func(w *Work, x, g []float64) float64
	// Hessian fills both triangles, row by row.
	Hessian   func(w *Work, x, h []float64)
	Residuals func(w *Work, x, r []float64)
	Jacobian  func(w *Work, x []float64, columns [][]float64)
	// Linearise takes the place of Jacobian if the residuals go row by row. It writes them too.
	Linearise func(w *Work, x []float64, columns [][]float64, r []float64)

	HessianProduct, Product, TransposedProduct func(w *Work, x, v, product []float64)
}

var registry = map[string]Code{}

// Register makes code known under its spec's Code. Generated packages call it in init.
func Register(key string, code Code) { registry[key] = code }

// Find returns the code that was registered under key.
func Find(key string) (Code, bool) {
	code, ok := registry[key]
	return code, ok
}

// Work holds a problem's data and scratch space.
type Work struct {
	// Tables run parallel to the spec's, and Rows is the length of its columns.
	Tables [][]float64
	Rows   int

	vectors []*Sparse
	scratch []*[Block]float64
}

// Vector returns scratch vector i, cleared. It allocates only on first use.
func (w *Work) Vector(i, n int) *Sparse {
	for len(w.vectors) <= i {
		w.vectors = append(w.vectors, &Sparse{values: make([]float64, n), held: make([]bool, n), indices: make([]int, 0, n)})
	}
	v := w.vectors[i]
	for _, j := range v.indices {
		v.values[j], v.held[j] = 0, false
	}
	v.indices = v.indices[:0]
	return v
}

// Block is the most terms of a sum that a kernel takes at once.
const Block = 1024

// Counting holds the whole numbers below Block.
var Counting = remainders(Block)

// Parity holds their remainders by 2.
var Parity = remainders(2)

func remainders(divisor int) (all []float64) {
	for k := range Block {
		all = append(all, float64(k%divisor))
	}
	return all
}

// Scratch returns array i, for so many of a block's terms. It allocates only on first use.
func (w *Work) Scratch(i, terms int) []float64 {
	for len(w.scratch) <= i {
		w.scratch = append(w.scratch, new([Block]float64))
	}
	return w.scratch[i][:terms]
}
