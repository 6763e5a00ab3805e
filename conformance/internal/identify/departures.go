package identify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/internal/mutants"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// fitFactors fits some of a loosened spec's factors to the first steps of the failing run, and reports whether they explain those.
func (q *inquiry) fitFactors(l mutants.Loosened, values solvers.Values, names []string, steps int) (fitted solvers.Values, explain bool, work int) {
	// A difference over this much stands clear of rounding, and shows the slope to six digits.
	const nudge = 1e-6
	f := q.failing.newFitting(q.ctx, l.Spec, values)
	defer func() {
		_ = recover() // A factor may send the formulas where a name has no value.
		work = f.work
	}()
	var params []smoothParameter
	for _, name := range names {
		params = append(params, smoothParameter{solvers.Param{Name: name}, nudge})
	}
	fitted, miss := f.leastSquares(values, params, steps)
	return fitted, miss <= new(evidence.Report{Single: q.failing.Single}).Precision().Confirming/10, 0
}

// unloosened returns the inquiry's values, with each factor at 1.
func (q *inquiry) unloosened(l mutants.Loosened) solvers.Values {
	values := maps.Clone(q.values)
	for _, name := range slices.Concat(l.Factors...) {
		values[name] = 1
	}
	return values
}

// rescalings returns the mistakes of a wrong constant that explain the wrong step and the next.
func (q *inquiry) rescalings() []mutants.Mistake {
	all := mutants.Rescalings(q.spec)
	mistakes := make([]mutants.Mistake, len(all))
	q.inBatches(len(all), func(i int) int {
		values, explain, work := q.fitFactors(all[i], q.unloosened(all[i]), all[i].Factors[0], q.failure.Iteration+1)
		if explain {
			mistakes[i] = all[i].Fixed(values)
			mistakes[i].Odds = 1
		}
		return work
	})
	return slices.DeleteFunc(mistakes, func(m mutants.Mistake) bool { return m.Spec == nil })
}

// departures names the formulas that the run may first depart from, when no one change explains it. The likeliest are those that, free to give
// another value, explain several steps. Then come those that first bear on the wrong step, those that explain just it, and the one that gives the point.
func (q *inquiry) departures(tried []hearing) (suspects []evidence.Suspect) {
	step := q.failure.Iteration
	name := func(at *formula.Stmt, why string) {
		s := suspect(at, evidence.Departs, "", "")
		s.Says = fmt.Sprintf("the run first departs from line %d in step %d: %s", s.Line, step, why)
		suspects = append(suspects, s)
	}
	var free []freedom
	if q.misdirected {
		free = q.freedoms()
	}
	for _, f := range free {
		if f.steps > 1 {
			name(f.at, fmt.Sprintf("other values there explain that step and the next %d", f.steps-1))
		}
	}
	for _, at := range q.debuts(tried) {
		name(at, "the steps before leave some of that line untested, and this one does not")
	}
	for _, f := range free {
		name(f.at, "another value there explains that step")
	}
	if cited := q.failure.Formula; cited != nil {
		for _, h := range tried {
			if own := mutants.Cite(h.At); own.File == cited.File && own.Line == cited.Line {
				name(h.At, "it gives what is wrong, but so may any formula that feeds it")
				break
			}
		}
	}
	return suspects
}

// freedom is the number of steps, from the wrong one, that a statement with so many free factors in each explains.
type freedom struct {
	at             *formula.Stmt
	steps, factors int
}

func (q *inquiry) freedoms() []freedom {
	const steps = 4
	all := mutants.Departures(q.spec, q.failure.Iteration, steps, int(q.values[cmp.Or(q.spec.History, new(spec.History)).Keep]))
	found := make([]freedom, len(all))
	q.inBatches(len(all), func(i int) (work int) {
		values := q.unloosened(all[i])
		found[i] = freedom{at: all[i].At, factors: len(all[i].Factors[0])}
		// A direction has n − 1 degrees of freedom, and as many factors would explain any.
		for explain := true; explain && found[i].steps < steps && len(all[i].Factors[found[i].steps]) < q.n-1; {
			var more int
			values, explain, more = q.fitFactors(all[i], values, all[i].Factors[found[i].steps], q.failure.Iteration+found[i].steps)
			if work += more; explain {
				found[i].steps++
			}
		}
		return work
	})
	found = slices.DeleteFunc(found, func(f freedom) bool { return f.steps == 0 })
	slices.SortStableFunc(found, func(a, b freedom) int { return cmp.Or(b.steps-a.steps, a.factors-b.factors) })
	return found
}

// debuts returns the statements that have a mistake which fits every earlier step, and changes the wrong one. The likeliest
// come first: those that have many such mistakes, and few that the earlier steps rule out.
func (q *inquiry) debuts(tried []hearing) (statements []*formula.Stmt) {
	changing, ruledOut := map[*formula.Stmt]float64{}, map[*formula.Stmt]float64{}
	unchanged, _ := q.hear(q.failing, mutants.Mistake{Spec: q.spec}, q.reading(q.failure.Iteration))
	for _, h := range tried {
		switch f := h.failure; {
		case q.misdirected && h.At.Kind == formula.Assign && slices.Contains([]string{"_search", "_accepted"}, h.At.Target.Name):
		case q.misdirected && h.At.Kind == formula.Assign && h.At.Target.Name == "alpha" && q.spec.Driver == solvers.LineSearchDriver:
			// A search turns no direction, and a wrong length is for freedoms to find.
		case f != nil && (f.Iteration < q.failure.Iteration || q.misdirected && h.confirmed < q.confirmed):
			ruledOut[h.At] += h.Odds
		case f == nil || f.Iteration > q.failure.Iteration || unchanged.failure == nil || f.Message != unchanged.failure.Message:
			if changing[h.At] == 0 {
				statements = append(statements, h.At)
			}
			changing[h.At] += h.Odds
		}
	}
	odds := func(at *formula.Stmt) float64 { return changing[at] * changing[at] / (changing[at] + ruledOut[at]) }
	slices.SortStableFunc(statements, func(a, b *formula.Stmt) int { return cmp.Compare(odds(b), odds(a)) })
	return statements
}
