package solvers

import (
	"reflect"

	"github.com/optbench/optbench/solvers/internal/stationary"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Footprint estimates the memory of a solve.
type Footprint struct {
	// Bytes is what the solver allocates, and Unknowns the length of its x.
	Bytes    float64
	Unknowns int
}

// The drivers' own vectors. Only a problem with no certificate pays for the convergence test.
const (
	descentVectors   = 9
	narrowingVectors = 4
	boundVectors     = 4
	residualVectors  = 6
	rowsVectors      = 15
	restingVectors   = 9
)

// Footprint estimates what a solver with the given parameters needs for p,
// without allocating it. Of a solver that is written by hand, it knows only
// the Traits, unless that has a method Footprint(p, threads).
func (a *Algorithm) Footprint(set map[string]any, p *Problem, start []float64, threads int) (Footprint, error) {
	solver, err := a.New(set)
	if err != nil {
		return Footprint{}, err
	}
	n := float64(len(start))
	bytes := a.matrixBytes(p, len(start))
	switch s := solver.(type) {
	case interface{ Footprint(*Problem, int) Footprint }:
		return s.Footprint(p, threads), nil
	case *descent:
		each, cells := growth(s.method)
		// The Traits give the fewest matrices that the formulas could do with.
		bytes += max(cells+fmath.If(a.Hessian || a.Jacobian, 8, 0)-8*a.Matrices, 0) * n * n
		if each += 8 * descentVectors; a.Bounds {
			each += 8 * boundVectors
		}
		if p.Rows != nil && (a.HessianProducts || a.Residuals) {
			bytes += 32*float64(p.Rows.A.Rows) + 8*n + 8*float64(len(window{}))
		}
		if p.Certify == nil {
			each += 8 * stationary.Vectors
		}
		if a.Residuals && p.Residuals != nil {
			bytes += 8 * residualVectors * float64(p.Residuals.Count)
		}
		if a.narrows(p) && p.live(start) != nil {
			bytes, n = bytes+8*narrowingVectors*n, float64(len(p.Live))
		}
		bytes += each * n
	case *epochs:
		each, _ := growth(s.pass.method)
		bytes += (each + 8*rowsVectors) * n
		if p.Rows == nil {
			bytes += 8 * stationary.Vectors * n
			break
		}
		// The order, a log of steps, the per-row state and short indices.
		bytes += (48+8*float64(a.Kept))*float64(p.Rows.A.Rows) + 2*float64(len(p.Rows.A.Index))
		if s.resting.method != nil && p.Rows.A.Sparse() {
			points, _ := s.resting.method.Form()
			bytes += 8 * float64(restingVectors+2*points) * n
		}
	}
	return Footprint{bytes, len(start)}, nil
}

// growth finds how a method's vectors and matrices grow with n. Its storage is
// a + b·n + c·n², so three small sizes give b and c, whatever the spec and its parameters.
func growth(method interface{ Allocate(n int) }) (b, c float64) {
	const step = 64
	var sizes [3]float64
	for k := range sizes {
		method.Allocate((k + 1) * step)
		sizes[k] = sliceBytes(reflect.ValueOf(method))
	}
	return max(float64(8*sizes[1])-float64(5*sizes[0])-float64(3*sizes[2]), 0) / (2 * step), (sizes[2] - float64(2*sizes[1]) + sizes[0]) / (2 * step * step)
}

// sliceBytes adds up the slices that v holds.
func sliceBytes(v reflect.Value) (bytes float64) {
	switch v.Kind() {
	case reflect.Pointer:
		return sliceBytes(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			bytes += sliceBytes(field)
		}
	case reflect.Slice:
		element := v.Type().Elem()
		bytes = float64(v.Cap() * int(element.Size()))
		for i := 0; element.Kind() == reflect.Slice && i < v.Len(); i++ {
			bytes += sliceBytes(v.Index(i))
		}
	}
	return bytes
}
