package linear

// job holds the operands of the product in hand, and the functions that threads
// run on its parts. They are made once, so that a product allocates nothing.
type job struct {
	in, out   []float64
	intercept float64
	rows      *scores
	squared   bool
	totals    []float64 // by panel

	multiplyJob, correlateJob, bendJob func(task int)
}

// score sets the scores of x and their slopes, and returns the total loss.
func (o *objective) score(rows *scores, x []float64) float64 {
	if o.forward(rows.z, x, rows); rows == &o.at {
		o.expansion.note(x)
	}
	return total(o.totals)
}

// times sets z = A·x.
func (o *objective) times(z, x []float64) { o.forward(z, x, nil) }

func (o *objective) forward(z, x []float64, rows *scores) {
	o.layOut()
	o.in, o.out, o.rows, o.intercept = x, z, rows, 0
	if o.Intercept {
		o.intercept = x[o.A.Cols]
	}
	if o.dictionary != nil {
		o.in = o.dictionary.times(x)
	}
	o.pool.Run(o.panels.count(), o.multiplyJob)
}

// transposed sets g = Aᵀ·r, with each cell squared if asked.
func (o *objective) transposed(g, r []float64, squared bool) {
	o.layOut()
	o.in, o.out, o.squared = r, g, squared
	if o.dictionary != nil {
		o.out = o.dictionary.sums
	}
	o.pool.Run(o.bands.count(), o.correlateJob)
	if o.dictionary != nil {
		o.dictionary.transposed(g)
	}
	if o.Intercept {
		g[o.A.Cols] = total(r)
	}
}

// bends sets the rows' second derivatives.
func (o *objective) bends(rows *scores) {
	o.layOut()
	o.rows = rows
	o.pool.Run(o.panels.count(), o.bendJob)
}

func (o *objective) multiplyPanel(panel int) {
	z := o.panels.of(panel, o.out)
	fill(z, o.intercept)
	o.multiply(panel, o.out, o.in)
	if o.rows != nil {
		o.totals[panel] = o.Loss.Sum(z, o.panels.of(panel, o.B), o.panels.of(panel, o.rows.slope))
	}
}

func (o *objective) correlateBand(band int) {
	clear(o.bands.of(band, o.out))
	o.correlate(band, o.out, o.in, o.squared)
}

func (o *objective) bendPanel(panel int) {
	o.Loss.Bends(o.panels.of(panel, o.rows.z), o.panels.of(panel, o.B), o.panels.of(panel, o.rows.bend))
}
