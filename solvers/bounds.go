package solvers

import (
	"fmt"
	"math"
	"slices"
)

// Bounded reports whether any bound is finite.
func (p *Problem) Bounded() bool {
	finite := func(bound float64) bool { return !math.IsInf(bound, 0) }
	return slices.ContainsFunc(p.Lower, finite) || slices.ContainsFunc(p.Upper, finite)
}

// Range returns the bounds of coordinate i, which are infinite where it has none.
func (p *Problem) Range(i int) (lower, upper float64) {
	if lower = math.Inf(-1); p.Lower != nil {
		lower = p.Lower[i]
	}
	if upper = math.Inf(1); p.Upper != nil {
		upper = p.Upper[i]
	}
	return lower, upper
}

// Clip moves each coordinate of x that is outside its bounds onto the nearer one, and counts them.
func (p *Problem) Clip(x []float64) (moved int) {
	for i, bound := range p.Lower {
		if x[i] < bound {
			x[i], moved = bound, moved+1
		}
	}
	for i, bound := range p.Upper {
		if x[i] > bound {
			x[i], moved = bound, moved+1
		}
	}
	return moved
}

// CrossedBounds is the error for a coordinate, counted from 0, that has no finite value within its bounds.
type CrossedBounds struct {
	Coordinate   int
	Lower, Upper float64
}

func (e *CrossedBounds) Error() string { return e.About(fmt.Sprint("coordinate ", e.Coordinate)) }

// About words the error for a coordinate of the given name.
func (e *CrossedBounds) About(name string) string {
	return fmt.Sprintf("the bounds of %s are crossed: no number lies from the lower, %v, to the upper, %v", name, e.Lower, e.Upper)
}

// ValidateBounds reports bounds that do not fit n coordinates, or else the first that are crossed.
func (p *Problem) ValidateBounds(n int) error {
	for _, bounds := range [...][]float64{p.Lower, p.Upper} {
		if bounds != nil && len(bounds) != n {
			return fmt.Errorf("there are %d bounds on one side, for %d coordinates", len(bounds), n)
		}
	}
	for i := range max(len(p.Lower), len(p.Upper)) {
		if lower, upper := p.Range(i); !(lower <= upper) || math.IsInf(lower, 1) || math.IsInf(upper, -1) {
			return &CrossedBounds{i, lower, upper}
		}
	}
	return nil
}
