package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// costs holds what each solver spent on each problem, as costs[solver][problem].
// A failure is +Inf, and NaN marks a problem that the solver does not take.
type costs [][]float64

// best returns the least cost of a problem, which is +Inf if nobody solved it.
func (c costs) best(problem int) float64 {
	least := math.Inf(1)
	for _, solver := range c {
		if solver[problem] < least {
			least = solver[problem]
		}
	}
	return least
}

// floored raises every cost to at least unit, the least that can be told from
// nothing. Zero costs then tie, and every ratio between solved runs is finite.
func (c costs) floored(unit float64) costs {
	out := make(costs, len(c))
	for s, solver := range c {
		for _, cost := range solver {
			out[s] = append(out[s], max(cost, unit))
		}
	}
	return out
}

// performanceProfile gives, for each solver, the share of its problems that it
// solved within a factor of the best (Dolan and Moré, 2002).
func (c costs) performanceProfile() []plotter.XYs {
	profiles := make([]plotter.XYs, len(c))
	for s, solver := range c {
		ratios := slices.Clone(solver)
		for p, cost := range solver {
			if fmath.Finite(cost) {
				ratios[p] = cost / c.best(p)
			}
		}
		profiles[s] = distribution(ratios)
	}
	return profiles
}

// dataProfile gives, for each solver, the share of its problems that it solved
// within a budget (Moré and Wild, 2009). It does not depend on the other solvers.
func (c costs) dataProfile() []plotter.XYs {
	profiles := make([]plotter.XYs, len(c))
	for s, solver := range c {
		profiles[s] = distribution(solver)
	}
	return profiles
}

// distribution gives the share of values that are at most each distinct finite one.
func distribution(values []float64) plotter.XYs {
	values = takenOnly(values)
	sorted := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !fmath.Finite(v) })
	slices.Sort(sorted)
	var steps plotter.XYs
	for i, v := range sorted {
		if i+1 == len(sorted) || sorted[i+1] > v {
			steps = append(steps, plotter.XY{X: v, Y: float64(i+1) / float64(len(values))})
		}
	}
	return steps
}

func takenOnly(costs []float64) []float64 { return slices.DeleteFunc(slices.Clone(costs), math.IsNaN) }

// pair keeps two solvers, and the problems that both take.
func (c costs) pair(a, b int) costs {
	out := make(costs, 2)
	for p := range c[a] {
		if !math.IsNaN(c[a][p]) && !math.IsNaN(c[b][p]) {
			out[0], out[1] = append(out[0], c[a][p]), append(out[1], c[b][p])
		}
	}
	return out
}

// failurePenalty times the dearest success on a problem is what a failure on it
// is charged, so that failing never scores better than solving slowly.
const failurePenalty = 10

// charged replaces each failure by its penalty, where somebody solved the problem.
func (c costs) charged() costs {
	out := make(costs, len(c))
	for s, solver := range c {
		out[s] = slices.Clone(solver)
		for p, cost := range solver {
			if !math.IsInf(cost, 1) || !fmath.Finite(c.best(p)) {
				continue
			}
			out[s][p] = 0
			for _, other := range c {
				if fmath.Finite(other[p]) {
					out[s][p] = max(out[s][p], failurePenalty*other[p])
				}
			}
		}
	}
	return out
}

// meanRatio is the geometric mean of a's cost over b's, on the problems where
// both are finite. It is NaN when there are none, and has the same bits everywhere.
func (c costs) meanRatio(a, b int) float64 {
	var sum, count float64
	for p := range c[a] {
		if fmath.Finite(c[a][p]) && fmath.Finite(c[b][p]) {
			sum += fmath.Log(c[a][p] / c[b][p])
			count++
		}
	}
	return fmath.Exp(sum / count)
}
