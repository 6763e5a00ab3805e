// Package mixture is the EM driver. It holds the control flow: seeding, the
// sweeps over the rows, restarts and stopping. What a component is, how likely
// it finds a row and how it is refitted all come from a spec, as a Family.
package mixture

// Family is a spec's formulas, for one setting of its parameters.
type Family struct {
	Fields []Field
	// Complete serves data without missing cells, in compressed rows if Sparse
	// is set. Missing serves any other data, and is nil if the spec cannot.
	Complete, Missing *Form
	Sparse            bool
	// Admits, unless it is nil, tests a cell against the formula in Support.
	Admits  func(a float64) bool
	Support string
	// Updater, unless it is nil, chooses each next point.
	Updater Updater
}

// Field is one of a component's parameters. It has nᴿᵃⁿᵏ values.
type Field struct {
	Name, Doc string
	Rank      int
	// Shared says that x holds it once, for all the components.
	Shared bool
}

// Copies returns how many times x holds the field, for k components.
func (f Field) Copies(k int) int {
	if f.Shared {
		return 1
	}
	return k
}

// Len returns the number of values in the field, for n columns.
func (f Field) Len(n int) int { return [...]int{1, n, n * n}[f.Rank] }

// Form is a family's code for one kind of data.
type Form struct {
	New func(*Summary) Component
	// Sums has an entry for each pass of the M-step, and Pooled likewise. A later pass with no Sums leaves the rows alone.
	Sums, Pooled []Size
	// Own is a component's storage, and Scratch the most that one call takes from its arena.
	Own, Scratch Size
}

// Component holds one component's values during an iteration, which calls
//
//	Load Density* (Accumulate* Pool Finish)* Store
//
// with one such round for each pass. Density and Accumulate
// may run on several blocks at once. The fields are slices of the solver's x.
type Component interface {
	// Start writes the fields of a component around centre.
	Start(centre, spread []float64, fields [][]float64)
	// Load reads the fields, which stay unchanged until Store has returned.
	Load(fields [][]float64)
	// Collapsed reports whether the loaded fields rest on the spec's floor.
	Collapsed() bool
	// Density writes the log density of each row.
	Density(b *Block, scratch *Arena, logp []float64)
	// Accumulate adds a pass's terms, weighted by the responsibilities q, to sums.
	Accumulate(pass int, b *Block, scratch *Arena, q []float64, sums *Arena)
	// Pool adds the values that a pass averages over the components, times this one's share, to pooled.
	Pool(pass int, pooled *Arena, share float64)
	// Finish takes the totals over all rows, of those terms and of q, and those averages.
	Finish(pass int, sums *Arena, count float64, pooled *Arena)
	// Store writes the new fields.
	Store(fields [][]float64)
}

// Summary describes the data's N columns, from the cells that are present.
// Unless the family is sparse, far values raise a Variance only up to a cap.
type Summary struct {
	N                 int
	Average, Variance []float64
	// Caps is where components count the while loops that their cap ended.
	Caps int
}

// Block is rows that lack the same cells, few enough to stay in the cache.
type Block struct {
	Rows int
	// Cells holds dense rows, with 0 for a missing cell. Seen is 0 for the
	// columns that are missing and 1 for the rest.
	Cells Columns
	Seen  []float64
	// Start, Index and Value hold sparse rows, as in a solvers.Matrix.
	Start []int
	Index []int32
	Value []float64

	// first counts the rows in earlier blocks.
	first int
}

// Columns holds a vector for each row of a block, so that kernels run along the rows.
type Columns struct {
	Data []float64
	Rows int
}

// At returns element i of every row.
func (c Columns) At(i int) []float64 { return c.Data[i*c.Rows:][:c.Rows] }

// Size counts values of each shape. Those that differ by row are Rowwise.
type Size struct {
	Scalars, Vectors, Matrices     int
	RowwiseScalars, RowwiseVectors int
}

func (s Size) len(n int) int {
	p := Padded(n)
	return s.Scalars + s.Vectors*p + s.Matrices*p*p + (s.RowwiseScalars+s.RowwiseVectors*p)*blockRows
}

// Arena hands out consecutive parts of a buffer.
type Arena struct {
	rest []float64
	wide *products
}

// Take returns the next n values, as they are.
func (a *Arena) Take(n int) []float64 {
	part := a.rest[:n:n]
	a.rest = a.rest[n:]
	return part
}

// Columns returns room for n elements of each row.
func (a *Arena) Columns(n, rows int) Columns { return Columns{a.Take(n * rows), rows} }
