package objective

import (
	"fmt"
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Response is the kind of value that a loss takes as b.
type Response string

// The kinds of response.
const (
	Real    Response = "real"
	Classes Response = "classes" // -1 or +1
	Counts  Response = "counts"  // not negative
	Labels  Response = "labels"  // 0, 1, 2 and so on
)

// Loss is a compiled loss spec: a function of a row's score z and response b.
type Loss struct {
	Name, Doc string
	// Hash identifies the spec's content.
	// Code also covers what changes no objective.
	Hash, Code string
	Response   Response
	// Convex says that the loss is convex in z, which a certificate needs.
	Convex bool
	// Quadratic says that its bend is a positive constant.
	Quadratic bool
	// Likelihood says that it is a negative log-likelihood, with no scale to estimate.
	Likelihood bool

	// Value is the loss, and Slope and Bend its first and second derivatives in z.
	Value, Slope, Bend func(z, b float64) float64
	// Conjugate, if the spec states it, is the greatest u·z − loss.
	Conjugate func(u, b float64) float64
	// Sum returns the total loss of some rows, and writes each one's slope.
	Sum func(z, b, slope []float64) float64
	// Bends writes each row's bend.
	Bends func(z, b, bend []float64)
	// WeightedSum is Sum for weight·loss(z + offset, b).
	WeightedSum func(z, b, weight, offset, slope []float64) float64

	// Coupled takes the place of all those functions if the Response is Labels.
	Coupled *Coupled

	// unweighted is set if this loss takes a row's number as b.
	unweighted *unweighted
}

var wanted = map[Response]string{
	Real: "finite numbers", Classes: "the classes -1 and +1", Counts: "counts, which are not negative", Labels: "the numbers of classes, from 0 to Classes - 1",
}

// takes reports whether b is a response of its kind.
func (l *Loss) takes(b float64, classes int) bool {
	switch l.Response {
	case Classes:
		return math.Abs(b) == 1
	case Counts:
		return b >= 0 && fmath.Finite(b)
	case Labels:
		return b >= 0 && b < float64(classes) && b == math.Trunc(b)
	}
	return fmath.Finite(b)
}

// checkConvex looks for a fall in the slope, near 0 and near each response, at
// distances from 1e-6 to 1e6. It can refute the spec's claim, but not prove it.
func (l *Loss) checkConvex(responses ...float64) error {
	for _, b := range responses {
		for _, centre := range []float64{0, b} {
			for d := 1e-6; d < 1e6; d *= 1.5 {
				for _, step := range [][2]float64{{d, 1.5}, {-d, 1.5}, {-d, -1}} {
					u, v := centre+step[0], centre+float64(step[0]*step[1])
					u, v = min(u, v), max(u, v)
					if from, to := l.Slope(u, b), l.Slope(v, b); from-to > 1e-9*(math.Abs(from)+math.Abs(b)+1) {
						return fmt.Errorf("the loss %s says that it is convex, but with b = %v its slope falls between z = %.4g and %.4g", l.Name, b, u, v)
					}
				}
			}
		}
	}
	return nil
}
