package linear

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// MaxForErrors is the most unknowns for which standard errors are found. They cost a dense Hessian and its factor.
const MaxForErrors = 1000

// StandardErrors returns those of the optimum x of a model with no penalty, as docs/linear.md defines them.
// A coordinate that is on a bound, or that the data does not determine, has NaN. It returns nil
// if there is a penalty, more than MaxForErrors unknowns, or no row to spare for estimating a scale.
func (p *Prepared) StandardErrors(x []float64) []float64 {
	o, n := p.inner, len(x)
	if p.own.Penalises() || n > MaxForErrors || p.relative() && o.Box().Bounded() {
		return nil
	}
	u := slices.Clone(x)
	if o.Change != nil {
		o.Change.Convert(u, x)
	}
	var rows objective.Scores
	o.MakeRowVectors(&rows.Z, &rows.Slope, &rows.Bend)
	o.Score(&rows, u)
	o.Bends(&rows)
	free := p.freeCoordinates(x)
	hessian, flat := factorise(p.hessian(free, &rows), free, n)
	noise, scale := hessian, 1.0
	if spare := float64(o.A.Rows) - float64(len(hessian.kept))/float64(o.Width()); !o.Loss.Likelihood && spare < 1 {
		return nil
	} else if o.Loss.Quadratic && !o.Loss.Likelihood {
		scale = 0
		for j, slope := range rows.Slope {
			scale += float64(slope / rows.Bend[j] * slope / spare)
		}
	} else if !o.Loss.Likelihood {
		noise, scale = p.scatter(hessian.kept, rows.Slope), float64(o.A.Rows)/spare
	}
	variances := p.variances(hessian, noise)
	for i, variance := range variances {
		lower, upper := p.own.Box().Range(i)
		variances[i] = fmath.If(x[i] == lower || x[i] == upper, math.NaN(), math.Sqrt(scale*variance))
	}
	p.markUndetermined(variances, flat)
	return variances
}

// freeCoordinates leaves out those on a bound, and those of a last class that only serves for reference.
func (p *Prepared) freeCoordinates(x []float64) (free []int) {
	relative := p.relative()
	for i, v := range x {
		if lower, upper := p.own.Box().Range(i); v != lower && v != upper && (!relative || (i+1)%p.own.Classes != 0) {
			free = append(free, i)
		}
	}
	return free
}

func (p *Prepared) hessian(coordinates []int, rows *objective.Scores) []float64 {
	h := make([]float64, definite.RowStart(len(coordinates), definite.Packed))
	p.inner.HessianOver(h, definite.Packed, coordinates, rows)
	return h
}

// scatter factorises the sum of the outer products of the rows' gradients, which is the middle of Huber's sandwich.
func (p *Prepared) scatter(coordinates []int, slopes []float64) *factor {
	rows := objective.Scores{Pairs: [][]float64{slopes, slopes}}
	p.inner.MakeRowVectors(&rows.Bend)
	vector.Product(slopes, slopes, rows.Bend)
	h, f := p.hessian(coordinates, &rows), &factor{kept: coordinates}
	f.Allocate(len(coordinates))
	for k := range coordinates {
		copy(f.Row(k), h[definite.RowStart(k, definite.Packed):])
	}
	f.Extend(len(coordinates))
	return f
}

// factor is Cholesky's, over the coordinates that are kept.
type factor struct {
	definite.Cholesky
	kept []int
}

// factorise keeps each coordinate that earlier ones do not explain. For each other it returns a direction, among all n, in which the packed h is flat.
func factorise(h []float64, coordinates []int, n int) (f *factor, flat [][]float64) {
	const leastShare = 1e-11
	var places []int
	f = &factor{}
	f.Allocate(len(coordinates))
	for place, i := range coordinates {
		k, cells := len(places), h[definite.RowStart(place, definite.Packed):]
		row := f.Row(k)
		for q, other := range append(places, place) {
			row[q] = cells[other]
		}
		column := slices.Clone(row[:k])
		f.Extend(k + 1)
		if cells[place] > 0 && row[k]*row[k] > leastShare*cells[place] {
			places, f.kept = append(places, place), append(f.kept, i)
			continue
		}
		f.Size = k
		f.Solve(column)
		direction := make([]float64, n)
		direction[i] = -1
		for q, other := range f.kept {
			direction[other] = column[q]
		}
		flat = append(flat, direction)
	}
	return f, flat
}

// variances returns the diagonal of H⁻¹·L·Lᵀ·H⁻¹ in the model's coordinates, where L is the factor of the noise.
func (p *Prepared) variances(hessian, noise *factor) []float64 {
	n, relative := p.own.Unknowns(), p.relative()
	variances, column, direction := make([]float64, n), make([]float64, len(hessian.kept)), make([]float64, n)
	for k := range column {
		clear(column)
		for q := k; q < len(column); q++ {
			column[q] = noise.Row(q)[k]
		}
		hessian.Solve(column)
		clear(direction)
		for q, i := range hessian.kept {
			direction[i] = column[q]
		}
		p.inner.RestoreDirection(direction)
		if relative {
			centreColumns(direction, p.own.Classes)
		}
		vector.AddSquares(variances, direction, 1)
	}
	return variances
}

// markUndetermined gives NaN to each column that has a part in a flat direction.
func (p *Prepared) markUndetermined(errors []float64, flat [][]float64) {
	const bystander = 1e-6
	o, columns := p.own, slices.Concat(p.Collinear...)
	for _, direction := range flat {
		p.inner.RestoreDirection(direction)
		reach := vector.AbsoluteDot(direction, o.Norms)
		for i, d := range direction {
			if math.Abs(d)*o.Norms[i] > bystander*reach || d != 0 && o.Norms[i] == 0 {
				columns = append(columns, i/o.Width())
			}
		}
	}
	for _, column := range columns {
		vector.Fill(errors[column*o.Width():][:o.Width()], math.NaN())
	}
}
