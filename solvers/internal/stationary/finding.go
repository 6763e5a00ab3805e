package stationary

import (
	"math"
	"slices"
)

// Obstacle says why a point is not accepted.
type Obstacle uint8

// The obstacles.
const (
	Far        Obstacle = iota // the model's minimum is not within the tolerance
	Lower                      // the model is flat or curves down, and F is lower nearby
	Endless                    // F never rises again in some direction
	Idle                       // F does not respond to an unknown that it reads
	Unresolved                 // it could not be told whether F falls along a valley
	NoRoot                     // the function does not cross or touch 0 here
	Falling                    // F falls along a valley, too slowly for float64
	Kink                       // the gradient jumps, so probes along a few directions prove nothing
	Mismatch                   // the gradient is not that of F
)

// About words the obstacle, given the name of the unknown that is most to blame.
func (o Obstacle) About(unknown string) string {
	switch o {
	case Lower:
		return "this is a saddle, a maximum, an inflection or a gentle slope, and not a minimum: f is lower nearby, as " + unknown + " moves"
	case Endless:
		return "f levels off as " + unknown + " moves on and never rises again, so there is no minimum that way"
	case Idle:
		return "f does not respond to " + unknown + " here, as when an exponential underflows or a column is all 0"
	case Unresolved:
		return "f is so nearly level along a valley in " + unknown + " that the test cannot tell whether it still falls"
	case NoRoot:
		return "the equation's two sides do not meet here, and there may be no root"
	case Falling:
		return "f still falls along a valley in " + unknown + ", by less than float64 can show, and there may be no minimum that way"
	case Kink:
		return "f has a kink in " + unknown + " here, as abs, min and max make, and the test cannot tell whether that is a minimum"
	case Mismatch:
		return "the gradient is wrong in " + unknown + ": it disagrees with differences of f"
	default:
		return ""
	}
}

// Finding is the outcome of an examination.
type Finding struct {
	// Measure is the estimated relative error, or +Inf at any obstacle but Far.
	Measure float64
	// Squared says that F's rounding allows no better, so that Measure is the square of the error.
	Squared  bool
	Obstacle Obstacle
	// Unknown is the one that is most to blame.
	Unknown int
	// Below is the point that makes the Obstacle Lower. The next examination may overwrite it.
	Below []float64
	// Undetermined lists the unknowns that can move without any change in F. Measure does not cover them.
	Undetermined []int
}

func obstructed(o Obstacle, unknown int) Finding {
	return Finding{Measure: math.Inf(1), Obstacle: o, Unknown: unknown}
}

// involved adds to an ascending list the unknowns that have more than a share of a move, in units of equal curvature.
func (t *Test) involved(list []int, move []float64, share float64) []int {
	whole := t.weight(move)
	for i, d := range move {
		if t.curvature[i]*d*d > share*whole {
			list = append(list, i)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}
