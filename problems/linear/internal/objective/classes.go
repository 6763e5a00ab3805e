package objective

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers/rt/store"
)

// classes evaluates a Coupled loss on a model's rows. Any that follow the observed ones are penalty rows, whose loss is ‖z‖²/2.
type classes struct {
	*Coupled
	all      Block
	observed int
	// weights and gram are for one pair of classes at a time. columns are that pair's, and places theirs in the Hessian.
	weights, gram []float64
	columns       []int
	places        [][2]int
}

// blockRows keeps the scores of ten classes, with their slopes, in the L1 cache.
const blockRows = 256

func newClasses(m *Model, observed int) *classes {
	c := &classes{Coupled: m.Loss.Coupled, observed: observed}
	c.all = Block{Labels: m.B, Weights: m.Weights, Totals: make([]float64, m.A.Rows*c.Totals), Classes: m.Classes, stride: m.A.Rows}
	if m.Weights == nil {
		c.all.Weights = slices.Repeat([]float64{1}, observed)
	}
	return c
}

// sum sets the slopes of some rows, and returns their total loss.
func (c *classes) sum(z, slope []float64, from, to int) (total float64) {
	all := c.all
	all.Z = z
	for ; from < min(to, c.observed); from = min(from+blockRows, to, c.observed) {
		total += c.Sum(all.cut(from, min(from+blockRows, to, c.observed)), slope)
	}
	for ; from < to; from++ {
		for at := from; at < len(z); at += all.stride {
			total, slope[at] = total+float64(z[at]*z[at]/2), z[at]
		}
	}
	return total
}

func (c *classes) bends(rows *Scores, from, to int) {
	all := c.all
	all.Z = rows.Z
	for ; from < min(to, c.observed); from = min(from+blockRows, to, c.observed) {
		c.Bends(all.cut(from, min(from+blockRows, to, c.observed)), rows.Bend, rows.Pairs)
	}
	for ; from < to; from++ {
		for at := from; at < len(rows.Z); at += all.stride {
			rows.Bend[at] = 1
		}
	}
}

// of returns class k's part of a vector.
func (c *classes) of(v []float64, k int) []float64 { return v[k*c.all.stride:][:c.all.stride] }

// bend sets out to each row's Hessian times its part of v, which must be another vector.
func (c *classes) bend(rows *Scores, v, out []float64) {
	vector.Product(rows.Bend, v, out)
	c.weights = store.Resize(c.weights, c.all.stride)
	for r := 0; r < len(rows.Pairs); r += 2 {
		clear(c.weights)
		for k := range c.all.Classes {
			vector.AddProducts(c.weights, c.of(rows.Pairs[r+1], k), c.of(v, k), 1)
		}
		for k := range c.all.Classes {
			out, left, right, v := c.of(out, k), c.of(rows.Pairs[r], k), c.of(rows.Pairs[r+1], k), c.of(v, k)
			for j, product := range c.weights {
				out[j] += float64(left[j] * (product - float64(right[j]*v[j])))
			}
		}
	}
}

// between returns each row's second derivative in the scores of classes k and l.
func (c *classes) between(rows *Scores, k, l int) []float64 {
	if k == l {
		return c.of(rows.Bend, k)
	}
	c.weights = store.Resize(c.weights, c.all.stride)
	clear(c.weights)
	for r := 0; r < len(rows.Pairs); r += 2 {
		vector.AddProducts(c.weights, c.of(rows.Pairs[r], k), c.of(rows.Pairs[r+1], l), 1)
	}
	return c.weights
}

// choose lists the columns that have a coordinate of class k or l, with the places of those among the coordinates, or -1.
func (c *classes) choose(coordinates []int, k, l int) {
	c.columns, c.places = c.columns[:0], c.places[:0]
	for p, i := range coordinates {
		column := i / c.all.Classes
		for side, class := range [...]int{k, l} {
			if i%c.all.Classes != class {
				continue
			} else if len(c.columns) == 0 || c.columns[len(c.columns)-1] != column {
				c.columns, c.places = append(c.columns, column), append(c.places, [2]int{-1, -1})
			}
			c.places[len(c.places)-1][side] = p
		}
	}
}

// coupledHessian is HessianOver, as a Gram matrix for each pair of classes.
func (o *Objective) coupledHessian(h []float64, stride int, coordinates []int, rows *Scores) {
	c := o.classes
	for k := range o.Classes {
		for l := range k + 1 {
			c.choose(coordinates, k, l)
			c.gram = store.Resize(c.gram, definite.RowStart(len(c.columns), definite.Packed))
			clear(c.gram)
			o.Data.Gram(c.gram, definite.Packed, c.columns, c.between(rows, k, l))
			for p, first := range c.places {
				for q, second := range c.places {
					if i, j := first[0], second[1]; i >= 0 && j >= 0 && (k != l || q <= p) {
						h[definite.RowStart(max(i, j), stride)+min(i, j)] += c.gram[definite.RowStart(max(p, q), definite.Packed)+min(p, q)]
					}
				}
			}
		}
	}
}

// coupledCost estimates the work of that from one pair.
func (o *Objective) coupledCost(coordinates []int) float64 {
	o.classes.choose(coordinates, 0, 1)
	return float64(o.Classes*(o.Classes+1)/2) * (o.GramCost(o.classes.columns) + float64(4*o.A.Rows))
}

// InterceptStep writes Newton's step for the intercepts alone. factor has room for their Hessian.
func (o *Objective) InterceptStep(rows *Scores, factor *definite.Cholesky, step []float64) {
	c := o.classes
	if c == nil {
		step[0] = -vector.Total(rows.Slope) / vector.Total(rows.Bend)
		return
	}
	factor.Size = 0
	for k := range step {
		row := factor.Row(k)
		for l := range row {
			row[l] = vector.Total(c.between(rows, k, l))
		}
		// The Hessian is singular if only differences of scores matter.
		row[k], step[k] = row[k]*(1+1e-10), -vector.Total(c.of(rows.Slope, k))
	}
	factor.Extend(len(step))
	factor.Solve(step)
}

// InterceptSlopes returns the sum of their sizes.
func (o *Objective) InterceptSlopes(slopes []float64) (sum float64) {
	for class := range slices.Chunk(slopes, o.A.Rows) {
		sum += math.Abs(vector.Total(class))
	}
	return sum
}
