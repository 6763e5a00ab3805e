package standardise

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
)

// Every class has the same columns. So their coordinates are chosen once, for a model with one score a row.

// standIn is that model's loss, of which only the curvature is looked at. It has that of the logistic loss at 0.
var standIn = &objective.Loss{
	Response: objective.Classes, Convex: true,
	Bend:  func(_, _ float64) float64 { return 0.25 },
	Sum:   func(_, _, _ []float64) float64 { return 0 },
	Bends: func(_, _, bend []float64) { vector.Fill(bend, 0.25) },
}

// withOneScore returns a model with m's columns and penalties. A column has a bound if any of its coefficients has.
func withOneScore(m objective.Model) objective.Model {
	if m.Classes == 0 {
		return m
	}
	tightest := func(bounds []float64, of func([]float64) float64) (columns []float64) {
		for column := range slices.Chunk(bounds, m.Classes) {
			columns = append(columns, of(column))
		}
		return columns
	}
	m.Lower, m.Upper = tightest(m.Lower, slices.Max), tightest(m.Upper, slices.Min)
	m.Loss, m.Classes = standIn, 0
	return m
}

func chooseForClasses(o *Form) (*Form, error) {
	plain, err := objective.Pack(withOneScore(o.Model), o.A.Rows, nil)
	if err != nil {
		return nil, err
	}
	one, err := Choose(plain, nil)
	if err != nil {
		return nil, err
	}
	if one.Change != nil {
		m := o.Model
		m.A, m.B, m.Intercept = one.A, one.B, one.Intercept
		for _, bounds := range [...]*[]float64{&m.Lower, &m.Upper} {
			*bounds = slices.Clone(*bounds)
			for i := range *bounds {
				(*bounds)[i] /= one.shearing.scales[i/m.Classes]
			}
		}
		if o, err = pack(m, o.A.Rows, objective.ForClasses(one.Strengths, m.Classes)); err != nil {
			return nil, err
		}
		change := &eachClass{Change: one.Change, classes: m.Classes}
		vector.Make(one.Unknowns(), 0, &change.at.X, &change.at.G)
		o.Change = change
	}
	o.ofOneClass, o.Independent, o.Collinear = one, one.Independent, one.Collinear
	return o, nil
}

// eachClass applies a change to the coefficients of each.
type eachClass struct {
	Change
	classes int
	at      solvers.Iterate
}

func (c *eachClass) gather(class, all []float64) {
	for i := range class {
		class[i] = all[i*c.classes]
	}
}

func (c *eachClass) scatter(all, class []float64) {
	for i, v := range class {
		all[i*c.classes] = v
	}
}

func (c *eachClass) Convert(u, x []float64) {
	for k := range c.classes {
		c.gather(c.at.X, x[k:])
		c.Change.Convert(c.at.G, c.at.X)
		c.scatter(u[k:], c.at.G)
	}
}

func (c *eachClass) restore(at *solvers.Iterate) {
	for k := range c.classes {
		c.gather(c.at.X, at.X[k:])
		c.gather(c.at.G, at.G[k:])
		c.Change.restore(&c.at)
		c.scatter(at.X[k:], c.at.X)
		c.scatter(at.G[k:], c.at.G)
	}
}

// residualsOfClasses is ResidualsAmong for coordinates. Only those of one class can stand in for each other.
func (o *Form) residualsOfClasses(coordinates []int) (residuals []float64) {
	if o.ofOneClass == nil { // as in a working set, whose columns have been checked
		o.ofOneClass, _ = pack(withOneScore(o.Model), o.A.Rows, nil)
	}
	for k := range o.Classes {
		var columns, places []int
		for p, i := range coordinates {
			if i%o.Classes == k {
				columns, places = append(columns, i/o.Classes), append(places, p)
			}
		}
		if len(columns) < 2 {
			continue
		}
		for q, residual := range o.ofOneClass.ResidualsAmong(columns) {
			if residuals == nil {
				residuals = slices.Repeat([]float64{math.Inf(1)}, len(coordinates))
			}
			residuals[places[q]] = residual
		}
	}
	return residuals
}
