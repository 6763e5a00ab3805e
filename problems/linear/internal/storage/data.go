package storage

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/internal/columns"
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/parallel"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Data is a matrix A, with a last column of ones if it has an intercept. It is laid out when a product first needs that.
type Data struct {
	// Cells counts those that are stored.
	Cells int

	a         *solvers.Matrix
	intercept bool
	// width is the number of a row's scores. If there are several, classes is the layout.
	width   int
	classes *classes
	owner   Owner
	pool    *parallel.Pool

	layout
	asRead        asRead
	forGram       gramLayout
	dictionary    *dictionary // if set, layout holds only its codes
	panels, bands cuts
	copies        columns.Store
	columns       []vector.Column
	view          *view
	// byPanel has a part of Aᵀ·r for each panel.
	byPanel []float64

	// The operands of the product in hand, and the job that threads do on its parts. doJob is made once, so that a product allocates nothing.
	in, out, streamed, totals []float64
	offset                    float64
	chosen                    []int
	squared                   bool
	then                      OnRows
	job                       func(d *Data, task int)
	doJob                     func(task int)
}

// OnRows works on a range of rows, and returns a number to add up. Threads may call it at once.
type OnRows func(from, to int) float64

// An Owner says, when it is time to lay the data out, whether the rows as read will do.
type Owner interface{ KeepsRows() bool }

// Hold makes d stand for a. It must not be copied afterwards.
func (d *Data) Hold(a *solvers.Matrix, intercept bool, width, threads int, owner Owner) {
	*d = Data{a: a, intercept: intercept, width: width, owner: owner, pool: parallel.New(threads), asRead: newAsRead(a)}
	d.Cells, d.copies = len(a.Dense)+len(a.Index), columns.Store{A: a, Pool: d.pool}
	d.doJob = func(task int) { d.job(d, task) }
}

func (d *Data) run(parts cuts, job func(*Data, int)) {
	d.job = job
	d.pool.Run(parts.count(), d.doJob)
}

// MakeRowVectors gives each vector a number for each score of each row. Products take no others, since a window reads past the end.
func (d *Data) MakeRowVectors(vectors ...*[]float64) {
	spare := 0
	if d.a.Sparse() && d.width == 1 {
		spare = reach
	}
	vector.Make(d.a.Rows*d.width, spare, vectors...)
}

// LayOut chooses the layout, unless it has been chosen.
func (d *Data) LayOut() {
	switch {
	case d.layout != nil:
		return
	case d.width > 1:
		d.classes = d.newClasses()
		d.layout, d.panels, d.bands = d.classes, d.classes.panels, d.classes.bands
	case d.view != nil && d.a.Sparse():
		s := newSparseColumns(d.Columns(), d.Cells)
		d.layout, d.panels, d.bands = s, s.panels, s.bands
	case d.view == nil && d.owner.KeepsRows():
		d.layout, d.panels, d.bands = &d.asRead, d.asRead.panels, d.asRead.bands
	case d.a.Sparse():
		var codes *solvers.Matrix
		d.dictionary, codes = encode(d.a)
		counts := d.copies.Counted
		if codes != nil {
			counts = nil
		}
		s := newSparse(cmp.Or(codes, d.a), counts)
		d.layout, d.panels, d.bands = s, s.panels, s.bands
	default:
		s := d.denseColumns()
		d.layout, d.panels, d.bands = s, s.panels, s.bands
	}
	d.totals = make([]float64, d.panels.count())
}

// gramLayout makes no copy of dense data, but for a view.
func (d *Data) gramLayout() gramLayout {
	switch {
	case d.forGram != nil:
	case d.a.Sparse() && d.view != nil:
		return d.view
	case d.a.Sparse():
		d.forGram = newSparseGram(d.a)
	case d.a.Cols == 0 || d.view != nil:
		d.denseColumns()
	default:
		return &d.asRead
	}
	return d.forGram
}

func (d *Data) denseColumns() *dense {
	if d.forGram == nil {
		d.forGram = newDense(d.Columns())
	}
	return d.forGram.(*dense)
}

// Gram adds the lower triangle of Aᵀ·diag(w)·A, over the given ascending columns, to h.
func (d *Data) Gram(h []float64, stride int, columns []int, w []float64) {
	layout := d.gramLayout()
	if tall, ok := layout.(*dense); ok && len(columns) > 0 && d.Streams() {
		d.sumOverRows(h[:definite.RowStart(len(columns)-1, stride)+len(columns)], func(sums []float64, from, to int) {
			new(definite.Gram).AddColumns(sums, stride, len(columns), to-from, func(q int) []float64 { return tall.columns[columns[q]].Cells[from:] }, w[from:to])
		})
		return
	}
	layout.gram(h, stride, columns, w)
}

// GramCost estimates the work of Gram, in cells read.
func (d *Data) GramCost(columns []int) float64 { return d.gramLayout().gramCost(columns) }

// Times sets z = A·x.
func (d *Data) Times(z, x []float64) { d.TimesThen(z, x, nil) }

// TimesThen is Times and then OverRows, but gives each panel to then while it is in the cache.
func (d *Data) TimesThen(z, x []float64, then OnRows) float64 {
	d.LayOut()
	d.in, d.out, d.then, d.offset = x, z, then, d.interceptOf(x)
	if d.dictionary != nil {
		d.in = d.dictionary.times(x)
	} else if d.classes != nil {
		d.classes.load(x)
	}
	d.run(d.panels, (*Data).multiplyPanel)
	return vector.Total(d.totals)
}

// Streams reports whether the data is so large and tall that Stream saves reading it twice from memory.
func (d *Data) Streams() bool {
	const cachedCells = 1 << 21
	d.LayOut()
	_, isDense := d.layout.(*dense)
	return isDense && d.Cells > cachedCells && d.panels.count() > 2
}

// Stream is TimesThen and then Transposed, with the same bits, where then sets r.
func (d *Data) Stream(z, r, x, g []float64, then OnRows) float64 {
	n := d.a.Cols
	d.in, d.out, d.then, d.offset, d.streamed = x, z, then, d.interceptOf(x), r
	d.byPanel = store.Resize(d.byPanel, n*d.panels.count())
	d.run(d.panels, (*Data).streamPanel)
	clear(g)
	for part := range slices.Chunk(d.byPanel, n) {
		vector.Axpy(g[:n], part, 1)
	}
	d.sumIntercept(g, r)
	return vector.Total(d.totals)
}

func (d *Data) streamPanel(panel int) {
	d.multiplyPanel(panel)
	part := d.byPanel[panel*d.a.Cols:][:d.a.Cols]
	clear(part)
	d.layout.(*dense).addDots(part, d.panels.of(panel, d.streamed), panel, 0, false)
}

func (d *Data) interceptOf(x []float64) float64 {
	if d.intercept {
		return x[d.a.Cols]
	}
	return 0
}

// OverRows returns the total of f over the panels.
func (d *Data) OverRows(f OnRows) float64 {
	d.LayOut()
	d.then = f
	d.run(d.panels, (*Data).visitPanel)
	return vector.Total(d.totals)
}

// Transposed sets g = Aᵀ·r, with each cell squared if asked.
func (d *Data) Transposed(g, r []float64, squared bool) {
	d.LayOut()
	d.in, d.out, d.squared = r, g, squared
	if d.dictionary != nil {
		d.out = d.dictionary.sums
	}
	d.run(d.bands, (*Data).correlateBand)
	if d.dictionary != nil {
		d.dictionary.transposed(g)
	}
	if d.classes == nil {
		d.sumIntercept(g, r)
	}
}

func (d *Data) sumIntercept(g, r []float64) {
	if d.intercept {
		g[d.a.Cols] = vector.Total(r)
	}
}

func (d *Data) multiplyPanel(panel int) {
	if d.classes == nil {
		vector.Fill(d.panels.of(panel, d.out), d.offset)
	}
	d.multiply(panel, d.out, d.in)
	if d.then != nil {
		d.visitPanel(panel)
	}
}

func (d *Data) visitPanel(panel int) { d.totals[panel] = d.then(d.panels[panel], d.panels[panel+1]) }

func (d *Data) correlateBand(band int) {
	if d.classes == nil {
		clear(d.bands.of(band, d.out))
	}
	d.correlate(band, d.out, d.in, d.squared)
}

// sumOverRows adds to total what add finds in a few ranges of rows, on as many threads. Their sums take at most a sixteenth of the data's space.
func (d *Data) sumOverRows(total []float64, add func(sums []float64, from, to int)) {
	const most, space = 4, 16
	size := len(total)
	parts := evenCuts(d.a.Rows, tasksFor(d.Cells/4, min(most, d.Cells/(space*max(size, 1)))), 8)
	if parts.count() == 1 {
		add(total, 0, d.a.Rows)
		return
	}
	sums := make([]float64, parts.count()*size)
	d.pool.Run(parts.count(), func(k int) { add(sums[k*size:][:size], parts[k], parts[k+1]) })
	for part := range slices.Chunk(sums, size) {
		vector.Axpy(total, part, 1)
	}
}
