// Package standardise finds coordinates in which a linear model is well conditioned, and what rounding costs on the way back.
package standardise

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

const (
	// oddUnits is the ratio of two columns' lengths at which all are scaled.
	oddUnits = 1e4
	// Solvers that heed bounds have no scaling of their own.
	oddUnitsInBox = 4
)

// A Change relates a model's coordinates x to those, u, of an objective with the same values.
type Change interface {
	Convert(u, x []float64)
	// restore rewrites an iterate in terms of x.
	restore(at *solvers.Iterate)
}

// Form is a model's objective in some coordinates, with what is known of its columns.
type Form struct {
	*objective.Objective
	// Change is nil if these are the model's own coordinates. shearing is set if they come from shears and scales.
	Change   Change
	shearing *coordinates
	// ofOneClass is set if there are several classes. It has the same columns, with one coefficient each.
	ofOneClass *Form
	rounding   rounding
	// Independent says that no column is nearly collinear with others, unless Collinear lists it.
	Independent bool
	Collinear   [][]int
}

// pack is objective.Pack, for a Form.
func pack(m objective.Model, observed int, strengths []objective.Strength) (*Form, error) {
	o, err := objective.Pack(m, observed, strengths)
	return &Form{Objective: o}, err
}

// A Pilot moves an iterate's X roughly to the optimum.
type Pilot func(*Form, *solvers.Iterate)

// Choose returns the model in coordinates that suit a solver, which may be its own.
// Under an L1 term, which has one weight, columns are only centred. Without an intercept that takes a pilot.
func Choose(model *objective.Objective, pilot Pilot) (*Form, error) {
	if m, mean := CentreResponse(model.Model); mean != 0 {
		return chooseShifted(m, mean, pilot)
	}
	return chooseColumns(model, pilot)
}

func chooseColumns(model *objective.Objective, pilot Pilot) (*Form, error) {
	o := &Form{Objective: model}
	if o.Classes > 0 {
		return chooseForClasses(o)
	} else if o.Penalty != nil {
		return centreUnderPenalty(o)
	}
	if o.repaysRotation() {
		return rotate(o)
	}
	var offset []moments
	if !o.Ones() {
		offset = offsetColumns(o, largeMean)
	}
	if o.Ones() || !slices.ContainsFunc(offset, moments.large) && !o.inOddUnits() {
		return standardiseIfCollinear(o)
	}
	// A shear changes the pivot's coefficient, which must therefore have no bound.
	if o.Box().Bounded() && (!o.Free(choosePivot(o.Model, offset).column%o.Unknowns()) || o.L1 > 0 && !o.Intercept) {
		offset = nil
	}
	if o.L1 > 0 && !o.Intercept && len(offset) > 1 {
		if pilot == nil {
			return o, nil
		}
		inner, err := centreUnderL1(o.Model, offset, pilot)
		return cmp.Or(inner, o), err
	}
	c, inner := centre(o.Model, offset, choosePivot(o.Model, offset)), o
	if len(c.shears) > 0 {
		var err error
		if inner, err = c.form(); err != nil {
			return nil, err
		}
	}
	if c.L1 > 0 {
		return inner, nil
	}
	return newBasis(c, o, o.mostInBasis()).settle(inner)
}

// standardiseIfCollinear is for columns that need neither centring nor scaling.
// Those that are collinear outright do no harm, and are only named.
func standardiseIfCollinear(o *Form) (*Form, error) {
	outweighsRidge := func(i int) bool { return 2*o.L2 < IllDetermined*o.Norms[i]*o.Norms[i] }
	if o.L1 > 0 || len(o.Live) > o.mostInBasis() || !slices.ContainsFunc(o.Live, outweighsRidge) {
		return o, nil
	}
	if o.independentInSample() {
		o.Independent = true
		return o, nil
	}
	gram := o.plainGram(o.Live)
	if o.wellDetermined(gram, o.Live, nil) {
		o.Independent = true
		return o, nil
	}
	b := newBasis(newCoordinates(o.Model), o, o.mostInBasis())
	b.orthogonalise(o, gram)
	if o.wellDetermined(gram, o.Live, b.redundant) {
		b.report(o)
		return o, nil
	}
	inner, err := b.form()
	if err != nil {
		return nil, err
	}
	return b.settle(inner)
}

func (o *Form) mostInBasis() int { return min(mostOrthogonalised, o.A.Rows) }

// length returns the root of a column's curvature under least squares.
func (o *Form) length(i int) float64 {
	_, l2 := o.Penalties(i)
	return math.Sqrt(float64(o.Norms[i]*o.Norms[i]) + float64(2*l2))
}

func (o *Form) inOddUnits() bool {
	if o.L1 > 0 {
		return false
	}
	shortest, longest := math.Inf(1), 0.0
	for _, i := range o.Live {
		length := o.length(i)
		shortest, longest = min(shortest, length), max(longest, length)
	}
	return longest > fmath.If(o.Box().Bounded(), oddUnitsInBox, oddUnits)*shortest
}

// rescale gives o's columns about the intercept's length, and reports whether they needed it.
func (c *coordinates) rescale(o *Form) bool {
	if !o.inOddUnits() {
		return false
	}
	for _, i := range o.Live {
		_, exponent := math.Frexp(o.length(i) / math.Sqrt(float64(c.A.Rows)) / math.Sqrt2)
		c.scales[i] = math.Ldexp(c.scales[i], -exponent)
	}
	return true
}
