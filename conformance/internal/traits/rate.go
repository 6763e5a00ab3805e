package traits

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// approach returns the correct digits of each iterate, until there are enough.
func (l *lab) approach(c objectives.Case, rows *table, answer []float64, steps int, enough float64) (digits []float64) {
	goesOn := func(it *solvers.Iterate) bool {
		digits = append(digits, min(-math.Log10(floats.Distance(it.X, answer, 2)), 2*enough))
		return digits[len(digits)-1] < enough
	}
	if rows != nil {
		l.sweep(l.machine(), rows, c.Start, steps, goesOn)
	} else {
		l.descend(l.machine().Method(), c, steps, goesOn)
	}
	return digits
}

// rests starts at a minimum, but for the last digits, since no driver steps from a gradient of exactly 0.
func (l *lab) rests() {
	// A linear rate of 0.95 gains nine digits in so many steps.
	const back, gone = 6, 4
	steps, cases := 400, []objectives.Case{l.basin(0, 4, false).Moved()}
	var rows *table
	if l.tabular() {
		rows = l.newTable(l.seed)
		steps, cases = 40, []objectives.Case{rows.whole()}
	}
	if nonsmooth, is := l.withTerm(cases[0]); is {
		cases = append(cases, nonsmooth)
	}
	if penalised, is := l.penalised(cases[0], 0.2); is {
		cases = append(cases, penalised)
	}
	var findings []Finding
	for _, c := range cases {
		answer := c.Minimiser()
		if rows != nil {
			rows.Term = c.Term
		}
		digits := l.approach(c.From(floats.ScaleTo(make([]float64, len(answer)), 1+1e-12, answer)...), rows, answer, steps, math.Inf(1))
		switch last := len(digits) - 1; {
		case last < 0:
			findings = append(findings, unknown("it takes no step"))
		case digits[last] >= back:
			findings = append(findings, has)
		case digits[last] >= gone || digits[last] >= slices.Max(digits[last/4:last/2+1])+1:
			findings = append(findings, unknown("it comes back to a minimum too slowly to tell"))
		default:
			findings = append(findings, lacks("started at the minimum of %s, it is %.2g away after %d steps", c.Name, math.Pow(10, -digits[last]), last))
		}
	}
	l.profile[spec.RestsAtMinimum] = all(findings...)
}

// rate follows a solve towards a well-conditioned minimum. That is at 0, where rounding errors
// shrink with x, so it can be followed for 60 digits: long enough for a slowly rising pace to show.
func (l *lab) rate() {
	var digits []float64
	name, enough := "", 60.0
	if l.tabular() {
		// The rows' gradients do not vanish, and nor do their rounding errors.
		rows := l.newTable(l.seed)
		c := rows.whole()
		name, enough = c.Name, 12
		if l.spec.Conjugate {
			// A duality gap is the square of the error, and a difference of values. So it shows half the digits.
			enough = 7
		}
		digits = l.approach(c, rows, c.Answer, 160*int(min(max(l.values["batch"], 1), 6)), enough)
	} else {
		c := l.basin(0, 12, false)
		name, digits = c.Name, l.approach(near(c), nil, c.Answer, 480, enough)
	}
	rates := []spec.Trait{spec.SublinearRate, spec.LinearRate, spec.SuperlinearRate, spec.QuadraticRate}
	shown, sure := pace(digits, enough)
	for i, trait := range rates {
		switch {
		case i < shown:
			l.profile[trait] = has
		case i < shown+1 && !sure, shown == 0 && i == 1 && !sure:
			l.profile[trait] = unknown("its pace near a minimum is too slow or too uneven to tell")
		default:
			l.profile[trait] = lacks("on %s, %s", name, []string{"it does not converge", "it gains digits ever more slowly", "it gains digits at a steady pace", "its digits do not double in each step"}[shown])
		}
	}
}

// pace returns how many of the four rates a run shows, and whether it surely lacks the next.
func pace(digits []float64, enough float64) (rates int, sure bool) {
	last := len(digits) - 1
	if last < 0 {
		return 0, false
	}
	// A guard may end a run early, once its steps are far under what a user would ask for.
	if most := slices.Max(digits); most >= min(12, enough) {
		return fastPace(digits, min(most, enough))
	} else if last < 16 {
		return 0, true
	}
	// Over windows that double, a linear rate doubles its gain, and a power of k keeps it.
	mean := func(from, to int) float64 { return stat.Mean(digits[from:to], nil) }
	early, late := mean(last/4, last/2)-mean(last/8, last/4), mean(last/2, last)-mean(last/4, last/2)
	steady := slices.IsSorted(digits[last/8:]) && late > 1.35*early
	switch {
	case late >= 1 && late >= 1.6*early:
		return 2, true
	case early+late >= 0.15 && late > min(early/4, 0.05):
		return 1, !steady && (late < 1 || late < 1.35*early)
	}
	return 0, !steady && !(early+late >= 0.05 && late > min(early/4, 0.01))
}

// fastPace is pace for a run that has reached so many digits.
func fastPace(digits []float64, end float64) (rates int, sure bool) {
	// step returns when the run passes a number of digits, as if it gained them evenly within each step.
	step := func(goal float64) float64 {
		k := slices.IndexFunc(digits, func(d float64) bool { return d >= goal })
		if k == 0 {
			return 0
		}
		return float64(k) - (digits[k]-goal)/(digits[k]-digits[k-1])
	}
	early, late := (end/4-1)/(step(end/4)-step(1)), end/4/(step(end)-step(end*3/4))
	// Rounding lets a step gain about 16 digits at most, and the constant of a quadratic rate costs one or two.
	const mostGain, constant = 12, 2
	doubles := true
	for k, d := range digits[:len(digits)-1] {
		doubles = doubles && (d < 2 || digits[k+1] >= min(2*d-constant, d+mostGain, end))
	}
	switch {
	case doubles:
		return 4, true
	case late >= mostGain || late >= 1.8*early:
		return 3, true
	}
	return 2, late < 1.4*early
}
