package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/problems/data"
)

// patience is the most seconds that a rival has for a solve.
const patience = 20.0

// draw is all that a race needs and that does not depend on our speed.
type draw struct {
	// Optima has one for each penalty.
	Optima []float64
	// Rivals took part in the heats, and Verdicts say how each fared.
	Rivals, Verdicts []string
	Finalists        []finalist
}

// finalist is a rival with its loosest stop that reaches the optimum, and its time in the heats.
type finalist struct {
	Name    string
	Stop    bench.Stop
	Seconds float64
}

func (d draw) lacks(rival string) bool { return !slices.Contains(d.Rivals, rival) }

// allowance is the most seconds that we have for a solve.
func (d draw) allowance() float64 { return 3 + 20*d.Finalists[0].Seconds }

// draws is the file of --heats. A key is a case and its fingerprint.
type draws map[string]draw

func loadDraws(path string) (draws, error) {
	all := draws{}
	text, err := os.ReadFile(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return all, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &all); err != nil || all == nil {
		return nil, errors.Join(fmt.Errorf("%s is not a file of heats", path), err)
	}
	return all, nil
}

func (all draws) put(path, key string, d draw) error {
	all[key] = d
	text, err := json.MarshalIndent(all, "", " ")
	if err != nil || path == "" {
		return err
	}
	return save(path, text)
}

// fingerprintOf identifies a task's data and objective.
func fingerprintOf(task *bench.Task) string {
	m := task.Instance.Model
	cells := (&data.Set{A: m.A, B: m.B}).Hash()
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%s %s %.10g %.10g %t %d", cells, task.Request.Loss, m.L1, m.L2, m.Intercept, task.Request.Path)))
}

// holdHeats gives a draw its finalists. A short limit comes first, lest a slow rival take long to set the pace.
func (t *track) holdHeats(d *draw, instance string, task *bench.Task, names []string) error {
	const short = 2
	fmt.Fprintf(os.Stderr, "  heats of %s\n", instance)
	if len(names) > 1 {
		err := t.heats(d, task, names, short)
		if err != nil || len(d.Finalists) > 0 && d.Finalists[0].Seconds <= short {
			return err
		}
	}
	*d = draw{Optima: d.Optima}
	return t.heats(d, task, names, patience)
}

// heats finds the shortest solve that reaches the optimum for each rival that d lacks, and keeps those that are
// near the fastest, in order. One that is far behind, or over limit, before it gets there is given up.
func (t *track) heats(d *draw, task *bench.Task, names []string, limit float64) error {
	const near, far = 1.6, 2
	fastest := math.Inf(1)
	if len(d.Finalists) > 0 {
		fastest = d.Finalists[0].Seconds
	}
	for _, name := range names {
		if !d.lacks(name) {
			continue
		}
		f := finalist{Name: name}
		r, err := t.rival(name, task, d.Optima)
		if refusal, ok := errors.AsType[bench.Unsuited](err); ok {
			err = errors.New("refused: " + string(refusal))
		} else if err != nil {
			return err
		} else {
			f.Stop, f.Seconds, err = r.shortest(min(far*fastest, limit))
		}
		t.clear()
		verdict := fmt.Sprintf("%s: %v", name, err)
		if err == nil {
			verdict = fmt.Sprintf("%s: %.3g s", name, f.Seconds)
			fastest, d.Finalists = min(fastest, f.Seconds), append(d.Finalists, f)
		}
		fmt.Fprintf(os.Stderr, "    %s\n", verdict)
		d.Rivals, d.Verdicts = append(d.Rivals, name), append(d.Verdicts, verdict)
	}
	d.Finalists = slices.DeleteFunc(d.Finalists, func(f finalist) bool { return f.Seconds > near*fastest })
	slices.SortFunc(d.Finalists, func(a, b finalist) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return t.ctx.Err()
}

// rival readies a peer whose score is its excess over the optima.
func (t *track) rival(name string, task *bench.Task, optima []float64) (*runner, error) {
	r, err := t.prepare(name, task)
	if err == nil {
		r.score = excess(task, optima)
	}
	return r, err
}

func (t *track) finalists(d draw, task *bench.Task) (entrants []entrant, err error) {
	for _, f := range d.Finalists {
		r, err := t.rival(f.Name, task, d.Optima)
		if err != nil {
			return nil, err
		}
		entrants = append(entrants, entrant{f.Name, func() (float64, error) { return r.reach(f.Stop, 3*patience) }})
	}
	return entrants, nil
}

// reach times a rival's solve, which must reach the optimum and is cut off soon after limit seconds.
func (r *runner) reach(stop bench.Stop, limit float64) (float64, error) {
	ctx, cancel := within(r.ctx, limit)
	defer cancel()
	answer, err := r.Solve(ctx, stop)
	if err != nil {
		return 0, errors.Join(err, ctx.Err())
	}
	return answer.Seconds, reaches(r.score, answer.X)
}

// shortest returns the loosest stop that reaches the optimum, with its time. It gives up after a solve that takes over limit and does not.
func (r *runner) shortest(limit float64) (best bench.Stop, seconds float64, err error) {
	const warmUp = 0.5
	// Either stride at most doubles the time.
	stride := 4
	if r.control == bench.Tolerant {
		stride = 16
	}
	_, err = loosest(stride, func(looseness float64) (bool, error) {
		stop := bench.Stop{Iterations: int(math.Ceil(1 / looseness))}
		if r.control == bench.Tolerant {
			stop = bench.Stop{Iterations: 100_000, Tolerance: looseness}
		}
		took, err := r.reach(stop, warmUp+limit)
		if took > limit && took < warmUp {
			// The first solve may load code.
			took, err = r.reach(stop, warmUp+limit)
		}
		switch {
		case err == nil:
			best, seconds = stop, took
			return true, nil
		case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errShort) && took > limit:
			return false, fmt.Errorf("over %.3g s, and given up", limit)
		case errors.Is(err, errShort):
			return false, nil
		}
		return false, err
	})
	if err == nil && r.control != bench.Tolerant {
		// The rungs are 19% apart.
		for fewer := best; fewer.Iterations > 1 && seconds < limit/2; best = fewer {
			fewer.Iterations -= 1 + fewer.Iterations/50
			if _, err := r.reach(fewer, patience); err != nil {
				break
			}
		}
	}
	// The least of a few times leaves out any disturbance.
	for spent := 0.0; err == nil && spent < min(4*seconds, 0.2); {
		var again float64
		again, err = r.reach(best, 3*patience)
		seconds, spent = min(seconds, again), spent+again
	}
	return best, seconds, err
}
