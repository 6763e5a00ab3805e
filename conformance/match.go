package conformance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/interp"
)

// Both are tolerances as shares of the step.
const (
	// sharp confirms a step: an error of 0.1% would stand well clear of it.
	sharp = 1e-5
	// blunt is as far as the shadows' errors stay linear, and so bound anything.
	blunt = 1e-2
)

// nearMiss is the most tolerances by which another grouping of the same sums is taken to differ.
const nearMiss = 100

// diverged reports whether the gradient has grown so far from its first size that
// the state mixes magnitudes, and the shadows no longer bound its rounding.
func diverged(g []float64, first float64) bool { return floats.Norm(g, 2) > 1e6*first }

// match compares a point with the spec's.
type match struct {
	got, want, tol []float64
	// alphas are each machine's step length.
	alphas []float64
	// length is the step's, and blur the tolerance as a share of it.
	length, blur float64
	// worst is the coordinate that is furthest out, and excess its error over its tolerance.
	worst  int
	excess float64
}

func (m match) fits() bool     { return m.excess <= 1 }
func (m match) resolved() bool { return m.blur <= blunt }

// compare matches got with the point that machine i gives as point(i).
func (f *shadowing) compare(got []float64, point func(i int) interp.Value) match {
	want, tol := f.machines.Bound(func(m *interp.Machine) interp.Value { return point(slices.Index(f.machines, m)) })
	m := match{got: got, want: want.Data, tol: tol.Data}
	for i, w := range m.want {
		// The shadows take whole numbers as exact, and a fitted step length is not.
		if finite(w) {
			m.tol[i] += interp.Unit * math.Abs(w)
		}
		excess := math.Abs(got[i]-w) / m.tol[i]
		if math.IsNaN(excess) && got[i] != w && !math.IsInf(m.tol[i], 1) {
			excess = math.Inf(1)
		}
		if excess > m.excess {
			m.worst, m.excess = i, excess
		}
	}
	for _, end := range [][]float64{got, m.want} {
		if length := floats.Distance(end, f.at.X, 2); finite(length) {
			m.length = max(m.length, length)
		}
	}
	m.blur = floats.Norm(m.tol, 2) / m.length
	return m
}

func (f *shadowing) weigh(m match) outcome {
	switch {
	case m.fits() && m.blur <= sharp:
		return confirmed
	case m.fits() || !m.resolved():
		return undecided
	case f.unsure, m.excess <= nearMiss && m.excess*m.blur <= sharp, diverged(f.at.G, f.firstGradient):
		return misfit
	}
	return refuted
}

// point returns machine i's trial point at a step length.
func (f *shadowing) point(i int, alpha float64) interp.Value {
	m := f.machines[i]
	m.Vars["alpha"] = interp.Scalar(alpha)
	return m.Eval(f.spec.Block("trial")[0].Value)
}

// try matches got with each machine's trial point at its own step length.
func (f *shadowing) try(got, alphas []float64) match {
	points := make([]interp.Value, len(alphas))
	f.each(func(i int, _ *interp.Method) { points[i] = f.point(i, alphas[i]) })
	m := f.compare(got, func(i int) interp.Value { return points[i] })
	m.alphas = alphas
	return m
}

// fit finds the step length whose trial point is nearest to p, and tries the
// hinted one first. free says that the point does not depend on it there.
func (f *shadowing) fit(p trace.Point, hints []float64) (best match, free bool) {
	if f.search() == solvers.NoSearch {
		return f.try(p.X, hints), false
	}
	// A projection can flatten the path, and leave nothing to steer by.
	starts := []float64{hints[0]}
	if d, ok := f.machines[0].Vars["d"]; ok {
		starts = append(starts, floats.Distance(p.X, f.at.X, 2)/floats.Norm(d.Data, 2))
	}
	for _, power := range []int{-4, 4, -8, 8, -16, 16, -32, 32, -64} {
		starts = append(starts, math.Ldexp(hints[0], power))
	}
	best = f.try(p.X, hints)
	unsure := f.unsure
	for i, alpha := range starts {
		m, flat := f.refine(p.X, alpha)
		if flat && i == 0 && best.fits() {
			return best, true
		}
		// Only the step length that is chosen bears on the verdict.
		if f.unsure = unsure; m.fits() {
			return f.try(p.X, m.alphas), flat
		}
		if floats.Distance(m.want, p.X, 2) < floats.Distance(best.want, p.X, 2) {
			best = m
		}
	}
	return best, false
}

// refine runs Gauss-Newton on the step length, with each coordinate weighted by
// its tolerance. Each shadow then fits a length of its own, so that their
// spread shows how well the point determines it.
func (f *shadowing) refine(got []float64, alpha float64) (m match, flat bool) {
	const rounds, chord = 12, 0x1p-6
	shifts := make([]float64, len(f.machines))
	for range rounds {
		points := make([]interp.Value, len(f.machines))
		for i := range points {
			points[i] = f.point(i, alpha)
		}
		m = f.compare(got, func(i int) interp.Value { return points[i] })
		m.alphas = slices.Repeat([]float64{alpha}, len(points))
		shorter, total := f.point(0, alpha*(1-chord)), 0.0
		clear(shifts)
		for j, tol := range m.tol {
			// A coordinate that stopped at 0 says nothing of the length.
			slope := (m.want[j] - shorter.Data[j]) / chord / tol
			if got[j] == 0 || !(math.Abs(slope) > 0) {
				continue
			}
			total += slope * slope
			for i, p := range points {
				shifts[i] += slope * (got[j] - p.Data[j]) / tol
			}
		}
		shift := shifts[0] / total
		if !(math.Abs(shift) < math.Inf(1)) {
			return m, true
		}
		// total is the square of the length over its uncertainty.
		if math.Abs(shifts[0])/math.Sqrt(total) < 0x1p-8 && shift > -0.5 {
			for i := range m.alphas {
				m.alphas[i] *= max(1+shifts[i]/total, 0.25)
			}
			return m, false
		}
		alpha *= max(1+shift, 0x1p-10)
	}
	return m, false
}
