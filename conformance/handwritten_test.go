package conformance

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// byHand is L-BFGS with a bisecting Wolfe search, written without any of this
// module's machinery. It commits the one fault that it is given.
type byHand struct {
	fault  string
	memory int

	p           *solvers.Problem
	evaluations int
	pairs       [][2][]float64
	// high is the end of the search's bracket, and lastF the last value seen.
	high, lastF float64
	origin      []float64
}

type location struct {
	x, g []float64
	f    float64
}

func (h *byHand) has(fault string) bool { return h.fault == fault }

func (h *byHand) eval(x []float64) location {
	at := location{x: x, g: make([]float64, len(x))}
	at.f = h.p.Eval(x, at.g)
	if h.evaluations++; h.has("counts calls twice") {
		h.evaluations++
	}
	h.lastF = at.f
	return at
}

func (h *byHand) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	if !h.has("validates nothing") && (!(s.Tol >= 0) || len(start) == 0 || !fmath.AllFinite(start) || p.L1 != 0) {
		return solvers.Result{}, errors.New("invalid request")
	}
	if h.has("truncates the tolerance") && s.Tol > 0 {
		s.Tol = max(s.Tol, 1e-6)
	}
	if h.p, h.evaluations, h.origin = p, 0, slices.Clone(start); !h.has("keeps its history between solves") || len(h.pairs) > 0 && len(h.pairs[0][0]) != len(start) {
		h.pairs = nil
	}
	at, k := h.eval(slices.Clone(start)), 0
	status, err := h.iterate(ctx, &at, &k, s)
	if h.has("returns the last trial's f") {
		at.f = h.lastF
	}
	if h.has("works in the caller's start") {
		at.x = append(start[:0], at.x...)
	}
	return solvers.Result{Status: status, X: at.x, G: at.g, F: at.f, Iterations: k, Evaluations: h.evaluations}, err
}

func (h *byHand) iterate(ctx context.Context, at *location, k *int, s solvers.Settings) (solvers.Status, error) {
	if !fmath.AllFinite(append(at.g, at.f)) {
		return h.unless("takes NaN for convergence", solvers.NonFinite, s), nil
	}
	for ; ; *k++ {
		if err := s.Observer(&solvers.Iterate{K: *k, X: at.x, G: at.g, Smooth: at.f, F: at.f}); err != nil {
			return solvers.Cancelled, err
		}
		switch {
		case s.Target != nil && at.f <= *s.Target:
			return solvers.TargetReached, nil
		case floats.Norm(at.g, math.Inf(1)) < s.Tol && (*k > 0 || !h.has("steps before it tests")):
			return solvers.Converged, nil
		case *k >= s.MaxIter:
			return h.unless("takes the cap for convergence", solvers.IterationLimit, s), nil
		case ctx.Err() != nil:
			return solvers.Cancelled, nil
		}
		next, found := h.search(*at, *k, s)
		if !found {
			return h.unless("takes a failed search for convergence", solvers.SearchFailed, s), nil
		}
		if h.has("divides the decrease by signed f") && s.Tol > 0 && (at.f-next.f)/at.f < 1e-30 {
			return solvers.Converged, nil
		}
		h.update(*at, next)
		if h.has("wipes its history at step 25") && *k == 24 || h.has("wipes its history at step 100") && *k == 99 {
			h.pairs = nil
		}
		*at = next
	}
}

func (h *byHand) unless(fault string, status solvers.Status, s solvers.Settings) solvers.Status {
	if h.has(fault) && s.Tol > 0 {
		return solvers.Converged
	}
	return status
}

func (h *byHand) update(from, to location) {
	if h.has("measures s from the start") {
		from.x = h.origin
	}
	s, y := floats.SubTo(slices.Clone(to.x), to.x, from.x), floats.SubTo(slices.Clone(to.g), to.g, from.g)
	switch {
	case len(h.pairs) < h.memory:
		h.pairs = append(h.pairs, [2][]float64{s, y})
	case h.has("overwrites the newest pair on wrapping"):
		h.pairs[h.memory-1] = [2][]float64{s, y}
	default:
		h.pairs = append(h.pairs[1:], [2][]float64{s, y})
	}
}

// apply multiplies v by the matrix that the pairs define, by its recursive definition.
func apply(pairs [][2][]float64, scale float64, v []float64) []float64 {
	if len(pairs) == 0 {
		return floats.ScaleTo(slices.Clone(v), scale, v)
	}
	s, y := pairs[len(pairs)-1][0], pairs[len(pairs)-1][1]
	a := floats.Dot(s, v) / floats.Dot(y, s)
	r := apply(pairs[:len(pairs)-1], scale, floats.AddScaledTo(slices.Clone(v), v, -a, y))
	return floats.AddScaledTo(r, r, a-floats.Dot(y, r)/floats.Dot(y, s), s)
}

func (h *byHand) direction(g []float64) []float64 {
	pairs, scale := h.pairs, 1.0
	if h.has("stores the newest pair late") && len(pairs) > 0 {
		pairs = pairs[:len(pairs)-1]
	}
	if len(pairs) > 0 {
		pair := pairs[len(pairs)-1]
		if h.has("scales by the oldest pair") {
			pair = pairs[0]
		}
		scale = floats.Dot(pair[0], pair[1]) / floats.Dot(pair[1], pair[1])
	}
	return apply(pairs, scale, floats.ScaleTo(slices.Clone(g), -1, g))
}

// asked returns the multiple of the slope by which a step must lower f.
func (h *byHand) asked(alpha float64) float64 {
	switch h.fault {
	case "leaves the step length out of its test":
		return 1e-4
	case "negates c1":
		return -1e-4 * alpha
	case "takes any decrease":
		return 0
	case "has c1 = 0.001":
		return 1e-3 * alpha
	}
	return 1e-4 * alpha
}

func (h *byHand) search(at location, k int, s solvers.Settings) (location, bool) {
	d := h.direction(at.g)
	slope, alpha, low := floats.Dot(at.g, d), 1.0, 0.0
	if k == 0 && !h.has("ignores the initial step") {
		alpha /= floats.Norm(d, 2)
	}
	if h.high == 0 || !h.has("keeps its bracket between searches") {
		h.high = math.Inf(1)
	}
	for trial := 0; slope < 0 && trial < 100 || h.has("never gives up"); trial++ {
		value := h.lastF
		next := h.eval(floats.AddScaledTo(slices.Clone(at.x), at.x, alpha, d))
		if !h.has("judges a step by the trial before") {
			value = next.f
		}
		sound, after := fmath.AllFinite(append(next.g, next.f)), floats.Dot(next.g, d)
		decreased, flat := sound && value <= at.f+h.asked(alpha)*slope, sound && math.Abs(after) <= -fmath.If(h.has("has c2 = 0.99"), 0.99, 0.9)*slope
		switch {
		case decreased && flat, h.has("joins the Wolfe conditions with or") && (decreased || flat):
			return next, true
		case !sound && h.has("gives up at a NaN"):
			return at, false
		case (decreased && after < 0) != h.has("reverses its bracket"):
			low = alpha
		default:
			h.high = alpha
		}
		if alpha = min(2*alpha, (low+h.high)/2); h.has("interpolates to NaN") && trial == 1 {
			alpha = math.NaN()
		}
		if h.has("logs rejected trials") {
			_ = s.Observer(&solvers.Iterate{K: k + 1, X: next.x, G: next.g, Smooth: next.f, F: next.f})
		}
	}
	return at, false
}
