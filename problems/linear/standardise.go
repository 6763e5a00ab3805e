package linear

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

const (
	// oddUnits is the ratio of two columns' lengths at which all are scaled.
	oddUnits = 1e4
	// Solvers that heed bounds have no scaling of their own.
	oddUnitsInBox = 4
	// A column is nearly collinear if earlier ones explain all but this share of its squares.
	nearlyCollinear = 1e-6
	// mostOrthogonalised is the most columns among which those are sought.
	mostOrthogonalised = 512
)

// standardise returns o in coordinates that suit a solver, or o and nil if its
// own do. Under an L1 term, which has one weight, columns are only centred.
func standardise(o *objective) (*objective, *coordinates, error) {
	const maxRounds = 8
	if o.A.Sparse() && o.A.Value == nil {
		return o, nil, nil
	}
	offset := offsetColumns(o)
	if !slices.ContainsFunc(offset, moments.large) && !o.inOddUnits() {
		return o, nil, nil
	}
	// A shear changes the pivot's coefficient, which must therefore have no bound.
	if o.box().Bounded() && (!o.free(choosePivot(o.Model, offset).column%o.Unknowns()) || o.L1 > 0 && !o.Intercept) {
		offset = nil
	}
	if o.L1 > 0 && !o.Intercept && len(offset) > 1 {
		inner, c, err := centreUnderL1(o.Model, offset)
		return cmp.Or(inner, o), c, err
	}
	c, inner := centre(o.Model, offset, choosePivot(o.Model, offset)), o
	// rounding bounds the length of the error that each column has from the file's cells.
	rounding := make([]float64, len(o.norms))
	axpy(rounding[:o.A.Cols], o.norms, eps)
	for round, applied := 0, 0; ; round++ {
		for _, s := range c.shears[applied:] {
			for k, other := range s.others {
				rounding[s.column] += float64(math.Abs(s.weights[k]) * rounding[other])
			}
		}
		if applied = len(c.shears); applied > 0 || round > 0 {
			var err error
			if inner, err = c.objective(); err != nil {
				return nil, nil, err
			}
		}
		if round == maxRounds || c.L1 > 0 {
			break
		}
		if sheared := c.orthogonalise(inner, rounding); !c.rescale(inner) && !sheared {
			break
		}
	}
	if inner == o {
		return o, nil, nil
	}
	return inner, c, nil
}

// length returns the root of a column's curvature under least squares.
func (o *objective) length(i int) float64 {
	_, l2 := o.penalties(i)
	return math.Sqrt(float64(o.norms[i]*o.norms[i]) + float64(2*l2))
}

func (o *objective) inOddUnits() bool {
	if o.L1 > 0 {
		return false
	}
	shortest, longest := math.Inf(1), 0.0
	for _, i := range o.live {
		length := o.length(i)
		shortest, longest = min(shortest, length), max(longest, length)
	}
	return longest > fmath.If(o.box().Bounded(), oddUnitsInBox, oddUnits)*shortest
}

// rescale gives o's columns about the intercept's length, and reports whether they needed it.
func (c *coordinates) rescale(o *objective) bool {
	if !o.inOddUnits() {
		return false
	}
	for _, i := range o.live {
		_, exponent := math.Frexp(o.length(i) / math.Sqrt(float64(c.A.Rows)) / math.Sqrt2)
		c.scales[i] = math.Ldexp(c.scales[i], -exponent)
	}
	return true
}

// orthogonalise replaces each of o's nearly collinear columns by its residual on
// the earlier ones, and reports whether there was any. It is Gram-Schmidt by the
// normal equations, whose error a later round takes away.
func (c *coordinates) orthogonalise(o *objective, rounding []float64) (changed bool) {
	if len(o.live) > min(mostOrthogonalised, c.A.Rows) {
		return false
	}
	gram := make([]float64, rowStart(len(o.live), packed))
	fill(o.at.bend, 1)
	o.gram(gram, packed, o.live, o.at.bend)
	var factor cholesky
	factor.allocate(len(o.live))
	var kept []int // positions in o.live
	for turn := range o.live {
		p := turn
		if c.Intercept { // it goes first, and so is never sheared
			p = (turn + len(o.live) - 1) % len(o.live)
		}
		i, k := o.live[p], len(kept)
		if c.redundant[i] {
			continue
		}
		row, length := factor.row(k), o.length(i)
		for l, q := range kept {
			row[l] = gram[rowStart(max(p, q), packed)+min(p, q)]
		}
		row[k] = length * length
		s := shear{column: i, weights: slices.Clone(row[:k])}
		factor.extend(k + 1)
		c.redundant[i] = row[k] <= rounding[i]*c.scales[i]
		if !c.redundant[i] && row[k]*row[k] > nearlyCollinear*length*length {
			if factor.size = k; c.free(i) {
				kept, factor.size = append(kept, p), k+1
			}
			continue
		}
		factor.size = k
		factor.solve(s.weights)
		for l, q := range kept {
			s.others = append(s.others, o.live[q])
			s.weights[l] *= c.scales[o.live[q]] / c.scales[i]
		}
		c.shears, changed = append(c.shears, s), true
	}
	return changed
}

// certifyStandardised judges an iterate in the model's coordinates by the
// certificate in o's, where rounding hides less.
func certifyStandardised(s *solvers.Standardised, o *objective) func(*solvers.Iterate, float64, bool) float64 {
	inner := &solvers.Iterate{X: make([]float64, o.Unknowns()), G: make([]float64, o.Unknowns())}
	return func(at *solvers.Iterate, tol float64, last bool) float64 {
		s.Convert(inner.X, at.X)
		inner.K, inner.Evaluations, inner.F = at.K, at.Evaluations, o.eval(inner.X, inner.G)+o.lasso(inner.X)
		return s.Problem.Certify(inner, tol, last)
	}
}
