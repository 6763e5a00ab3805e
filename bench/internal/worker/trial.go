package worker

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/optbench/optbench/bench/internal/contestant"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/bench/suites"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// trial is one contestant at work on one problem, with one seed and start.
type trial struct {
	*field
	suites.Choice
	contestant.Info
	session contestant.Session
	threads int
	setup   *float64
	tally   *contestant.Tally
	from    *start
	// stretch, once it is above 1, multiplies the time limit, to make room for a peer's pipe.
	stretch float64
	// work counts the iterations of every solve that was not timed.
	work int
	// warm is set once the session has solved, and so has its buffers.
	warm bool
	// broken is set once it has failed in a way that leaves it unusable.
	broken bool
}

// miss is an answer that falls short. Unlike other errors it leaves the session usable.
type miss string

func (m miss) Error() string { return string(m) }

// The tolerance at each rung of the ladder is 2^(−rung/2), down to about 1e-15.
const lastRung = 100

// OwnAccuracy is the outside test of a solve that the solver itself ends.
const OwnAccuracy = 1e-6

func (t *trial) stop(goal results.Goal, effort int) contestant.Stop {
	switch {
	case goal.Iterations > 0:
		return contestant.Stop{Iterations: goal.Iterations}
	case goal.OnGradient() && effort == 0: // the start meets it
		return contestant.Stop{Gradient: t.flat(goal), Iterations: 1}
	case goal == results.Goal{}:
		return contestant.Stop{Own: true, Iterations: t.MaxIterations}
	case t.Control == contestant.Tolerant:
		return contestant.Stop{Tolerance: math.Exp2(-float64(effort) / 2), Iterations: t.MaxIterations}
	}
	return contestant.Stop{Iterations: effort}
}

// outcome is an answer, with the harness's own measures of it.
type outcome struct {
	contestant.Answer
	f, steepness float64
	// late says that a stretched limit let it work for longer than the others may.
	late bool
}

func (t *trial) judge(a contestant.Answer, steepness bool) (outcome, error) {
	score := t.score
	if t.instance.Path != nil {
		score = t.scorePath
	}
	f, err := score(a.X)
	o := outcome{Answer: a, f: f}
	if err == nil && steepness {
		o.steepness = t.steepnessAt(a.X)
	}
	return o, err
}

// early reports whether the solver ended before a goal's count of iterations.
func (a outcome) early(goal results.Goal) bool {
	return a.Iterations >= 0 && a.Iterations < goal.Iterations
}

func (a outcome) miscount(goal results.Goal) string {
	return fmt.Sprintf("stopped after %d iterations, not %d%s", a.Iterations, goal.Iterations, a.bracketed())
}

// bracketed returns the status, to end a reason with. A peer need not give one.
func (a outcome) bracketed() string {
	if a.Status == "" {
		return ""
	}
	return " (" + a.Status + ")"
}

// verify holds an answer to a goal.
func (t *trial) verify(goal results.Goal, a outcome) error {
	f := a.f
	after, status := "", a.bracketed()
	if a.Iterations >= 0 {
		after = fmt.Sprintf(" after %d iterations", a.Iterations)
	}
	switch {
	case !fmath.Finite(f):
		return miss(fmt.Sprintf("the objective at its answer is %v%s", f, status))
	case a.late && (goal.Iterations > 0 || t.reaches(goal, a)):
		return miss(fmt.Sprintf("no answer within the time limit of %g s", t.Timeout))
	case goal.OnGradient() && a.steepness <= t.flat(goal):
		return nil
	case goal.AbsoluteGradient > 0:
		return miss(fmt.Sprintf("stopped with the gradient at %.1e%s%s", a.steepness, after, status))
	case goal.Gradient > 0:
		return miss(fmt.Sprintf("stopped with the gradient at %.1e of the start's%s%s", a.steepness/max(1, t.from.steepness), after, status))
	case goal.Iterations > 0 && a.Iterations > goal.Iterations:
		return miss(a.miscount(goal))
	case goal.Iterations > 0 && f >= t.from.f:
		return miss(fmt.Sprintf("no lower than the start%s%s", after, status))
	case goal.Iterations > 0, goal.Accuracy > 0 && t.meets(f, goal.Accuracy), goal.Accuracy == 0 && t.nearMinimum(f):
		return nil
	case goal.Accuracy == 0 && a.Converged:
		return miss(fmt.Sprintf("claimed success at accuracy %.1e%s%s", t.problem.Accuracy(f), after, status))
	}
	return miss(fmt.Sprintf("stopped at accuracy %.1e%s%s", t.problem.Accuracy(f), after, status))
}

// survey returns a verified row for each of the entry's goals, and the curve.
func (t *trial) survey(ctx context.Context, drawn bool) ([]*results.Row, []results.Point) {
	s := &search{trial: t, drawn: drawn}
	var rows []*results.Row
	var broken error
	for _, goal := range t.Goals {
		row := &results.Row{Key: results.Key{Goal: goal}, Status: results.OK, Setup: t.setup}
		rows = append(rows, row)
		err := broken
		if err == nil {
			err = s.fill(ctx, row)
		}
		if err != nil {
			row.Status, row.Reason, row.Effort = statusOf(err), err.Error(), 0
			if _, ok := errors.AsType[miss](err); !ok {
				broken, t.broken = err, true
			}
		}
	}
	return rows, s.draw(ctx)
}

// overshoot lets the first generated solver that meets a stated optimum go on,
// and returns its objective. Stopped at the target, it may be just below an
// optimum that is far too high.
func (t *trial) overshoot(ctx context.Context, rows []*results.Row) *float64 {
	effort := 0
	for _, row := range rows {
		effort = max(effort, row.Effort)
	}
	if t.overshot || t.broken || effort == 0 || t.Hash == "" || !t.problem.Stated() {
		return nil
	}
	t.overshot = true
	o, err := t.solve(ctx, contestant.Stop{Iterations: 2*effort + 10})
	if err == nil && fmath.Finite(o.f) {
		return &o.f
	}
	return nil
}
