package worker

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/optbench/optbench/bench/internal/contestant"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// watch solves and, if the curve is wanted and the contestant can be observed, notes its course.
func (s *search) watch(ctx context.Context, stop contestant.Stop) (outcome, error) {
	if s.drawn && s.Control == contestant.Observed {
		stop.Target = new(-math.MaxFloat64)
	}
	o, err := s.solve(ctx, stop)
	if err == nil {
		s.extendCurve(o)
	}
	return o, err
}

// extendCurve keeps the longest of the observed runs, which all take the same path.
func (s *search) extendCurve(o outcome) {
	if len(o.Progress) > len(s.curve) {
		s.curve = slices.Clone(o.Progress)
	}
}

// draw returns the curve. If no goal had the contestant observed as far as its rows went, that takes one more solve.
func (s *search) draw(ctx context.Context) []results.Point {
	if s.drawn && !s.broken && s.Control == contestant.Observed && s.longest > len(s.curve) {
		_, err := s.watch(ctx, contestant.Stop{Iterations: s.longest})
		s.broken = err != nil // The rows stand, and get another session.
	}
	points := thin(s.curve)
	if s.instance.Problem.Rows != nil || s.instance.Problem.Batches != nil {
		for i, p := range points {
			points[i].Epochs = p.Evaluations
			if s.Stochastic && !s.WholeSteps {
				points[i].Epochs = p.Iterations
			}
		}
	}
	return points
}

// thin keeps about curvePoints finite points: half evenly spaced, and half
// spaced geometrically, so that both linear and logarithmic axes are served.
func thin(points []results.Point) []results.Point {
	const curvePoints = 40
	points = slices.DeleteFunc(points, func(p results.Point) bool { return !fmath.Finite(p.F) })
	n := float64(len(points))
	var kept []results.Point
	for i, next := 0, 0.0; i < len(points); i++ {
		if at := float64(i); n <= curvePoints || at >= next || i == len(points)-1 {
			p := points[i]
			p.Seconds = math.Round(p.Seconds*1e9) / 1e9
			if p.Gradient != nil { // A plot shows no more, and files are smaller.
				rounded, _ := strconv.ParseFloat(strconv.FormatFloat(*p.Gradient, 'e', 3, 64), 64)
				p.Gradient = contestant.IfFinite(rounded)
			}
			kept, next = append(kept, p), min(at+2*n/curvePoints, at*math.Pow(n, 2.0/curvePoints))
		}
	}
	return kept
}
