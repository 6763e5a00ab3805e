package traits

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Shares of a step. A trial counts if its rounding error is under quiet, and differs if it is off by more
// than a thousand times that. A guard of 1e-8 beside a gradient of 1e-3, scaled by 1/16, stays under guarded.
const quiet, differs, guarded = 1e-8, 1e-5, 1e-3

// invariances records a few solves, and repeats their calls in each frame.
func (l *lab) invariances() {
	var runs []*recording
	for _, c := range l.samples() {
		r := l.record(c)
		r.noise = make([]float64, len(r.calls))
		for _, shadow := range interp.NewEnsemble(l.spec, l.values)[1:3] {
			for i, miss := range l.replay(r, shadow, identity(len(c.Start)), nil, false) {
				r.noise[i] = max(r.noise[i], miss)
			}
		}
		runs = append(runs, r)
	}
	units := l.inferUnits(func(e *formula.Expr) bool {
		return slices.ContainsFunc(runs, func(r *recording) bool {
			step, ok := r.evaluated[e]
			return ok && step >= r.carried
		})
	})
	for _, inv := range invariances {
		if l.spec.Equation && inv.trait == spec.OffsetInvariant {
			continue
		}
		laws := units
		if inv.uncarried {
			laws = nil
		}
		findings := []Finding{unknown("too few of its steps stand clear of rounding")}
		for _, r := range runs {
			convex := !slices.Contains(r.problem.Defies, "convex")
			for _, change := range inv.changes {
				f := identity(len(r.problem.Start))
				change(&f)
				if all(findings...).Outcome != evidence.Refuted && (convex || inv.everywhere) && l.carries(f, r.problem.Term) {
					findings = append(findings, r.weigh(l.replay(r, interp.NewMachine(l.spec, l.values), f, laws, inv.loose), inv))
				}
			}
		}
		found := units.explain(all(findings...), inv)
		switch {
		case len(findings) == 1 && l.spec.Compact:
			found = unknown("it needs a bounded set, and no set that it can take keeps its form")
		case found.Outcome == evidence.Refuted && l.spec.Draws && slices.Contains(turning, inv.trait):
			found = unknown("its draws do not turn with the unknowns, so it may have this only on average")
		}
		l.profile[inv.trait] = found
	}
	if !l.spec.Equation {
		l.profile[spec.Descends] = descends(runs)
	}
}

// carries reports whether a term is tried in a frame. An L1 term and bounds do not keep their form in one that mixes, and a spec may
// read them beside prox, so a penalty is shifted and turned only for a spec that needs a set. Only its lmo can follow a change of units.
func (l *lab) carries(f frame, term solvers.Term) bool {
	if term.Penalty == nil {
		return !f.mixes || term.L1 == 0 && term.Lower == nil
	}
	return (!f.mixes || l.spec.Compact) && (f.even() || l.spec.Inner == nil && !l.spec.Reads("prox", "project") && !l.tabular())
}

// turning are the invariances whose frames move the axes.
var turning = []spec.Trait{spec.OrderInvariant, spec.SignInvariant, spec.RotationInvariant, spec.AffineInvariant}

// samples returns the problems whose solves are recorded.
func (l *lab) samples() []objectives.Case {
	near, far := l.basin(0, 6, false).Moved(), l.basin(1, 5, false).Moved().Out(3)
	cases, hills := []objectives.Case{near, far}, objectives.Hills(2*l.seed+1, 6)
	switch {
	case l.spec.Equation && l.spec.Systems:
		hills = objectives.Saturating(l.seed, 4)
	case l.spec.Equation:
		hills = objectives.Arctangent(3)
	case l.spec.Residuals:
		hills = objectives.WavyFit(2*l.seed+1, 6)
	default:
		cases = append(cases, objectives.Bowl(2*l.seed+1, 6))
	}
	if l.spec.Redirects {
		// From far off, a region holds the steps back for long enough to show how it grows.
		for i, times := range []float64{4, 10, 25} {
			cases = append(cases, l.basin(2+uint64(i), 5, true).Moved().Out(times))
		}
	}
	if nonsmooth, is := l.withTerm(near); is {
		cases = append(cases, nonsmooth)
	}
	if penalised, is := l.penalised(near, 0.2); is {
		cases = append(cases, penalised)
	}
	return slices.DeleteFunc(append(cases, hills), func(c objectives.Case) bool { return !c.Meets(l.spec.Assumes) })
}

// replay gives another machine the recorded calls, as they are in a frame. Once the state has been carried over,
// it notes how far each trial is from the recorded one, as a share of the step, and +Inf for another decision.
// It notes -1 for every other call. With no units, the machine keeps its own state.
func (l *lab) replay(r *recording, machine *interp.Machine, f frame, units *units, loose bool) []float64 {
	twin, misses := l.metered(machine, nil).Method(), slices.Repeat([]float64{-1}, len(r.calls))
	twin.Allocate(len(r.problem.Start))
	// ratio turns the recorded step lengths into the twin's.
	carried, searched, ratio := false, false, 1.0
	for i, c := range r.calls {
		w := f.work(c.Work, r.problem)
		w.Alpha *= ratio
		w.Subproblems = audit.Subproblems(l.spec, w)
		if w.Subproblems != nil && w.Term.Penalty != nil && r.problem.Penalty == nil {
			return misses // no inner solver takes a weight for each unknown
		}
		switch c.block {
		case "start":
			twin.Start(w)
			carried = false
		case "direction":
			if c.memory != nil && int(c.K) == r.carried {
				if carried = true; units != nil {
					twin.Recall(f.carry(*c.memory, twin.Memory(), units))
				}
			}
			twin.Direction(w)
			searched, ratio = loose && c.Search != solvers.NoSearch && !l.spec.Redirects, w.Alpha/c.Alpha
			if length := floats.Norm(w.D, 2); searched && length > 0 {
				ratio = floats.Norm(f.vector(c.D, unit{x: 1}), 2) / length
			}
		case "trial":
			twin.Trial(w)
			if step := floats.Distance(c.XNew, c.X, 2); carried && step > 0 && fmath.Finite(step) {
				misses[i] = floats.Distance(f.back(w.XNew), c.XNew, 2) / step
			}
		case "accept":
			if twin.Accept(w); carried && !searched && w.Accepted != c.Accepted {
				misses[i] = math.Inf(1)
			}
		case "reject":
			// The recorded length is the one that the call has left.
			w.Alpha = ratio * r.calls[i-1].Alpha
			if twin.Reject(w); !searched {
				ratio = w.Alpha / c.Alpha
			}
		case "update":
			twin.Update(w)
		}
		if math.IsNaN(misses[i]) {
			misses[i] = math.Inf(1)
		}
	}
	return misses
}

// weigh judges a replay as far as its first call that rounding could decide.
func (r *recording) weigh(misses []float64, inv invariance) Finding {
	found, step := unknown(""), 1
	for i, miss := range misses {
		switch {
		case r.calls[i].block == "update":
			step++
		case r.noise[i] > quiet:
			return found
		case math.IsInf(miss, 1) && r.calls[i].block == "accept":
			return lacks("on %s, the test of a trial in step %d goes the other way", r.problem.Name, step)
		case miss > fmath.If(inv.loose, guarded, differs):
			return lacks("on %s, step %d changes by %.2g of its length", r.problem.Name, step, miss)
		case miss >= 0:
			found = has
		}
	}
	return found
}

// carry takes what a method keeps into a frame. Units do not show whether a value moves with the origin
// or with f, nor whether a vector's elements have signs. So it takes the image that is nearest to own,
// which the method has worked out for itself in that frame.
func (f frame) carry(kept, own interp.Memory, units *units) interp.Memory {
	image := func(values, own map[string]interp.Value) map[string]interp.Value {
		images := map[string]interp.Value{}
		for name, v := range values {
			u := units.of[name]
			var options [][]float64
			switch v.Shape {
			case formula.Matrix:
				options = [][]float64{f.matrix(v.Data, u)}
			case formula.Vector:
				plain := f.vector(v.Data, u)
				options = [][]float64{plain, floats.AddTo(make([]float64, len(plain)), plain, f.shift), f.sizes(v.Data, u)}
			default:
				plain := f.scalar(v.Float(), u)
				options = [][]float64{{plain}, {plain + f.offset}}
			}
			v.Data = options[0]
			for _, option := range options[1:] {
				if near := own[name].Data; near != nil && floats.Distance(option, near, 2) < floats.Distance(v.Data, near, 2)/4 {
					v.Data = option
				}
			}
			images[name] = v
		}
		return images
	}
	carried := interp.Memory{State: image(kept.State, own.State)}
	for i, entry := range kept.History {
		var near map[string]interp.Value
		if len(own.History) == len(kept.History) {
			near = own.History[i]
		}
		carried.History = append(carried.History, image(entry, near))
	}
	return carried
}

// descends finds whether every direction has led downhill.
func descends(runs []*recording) Finding {
	found := unknown("it has no direction d")
	for _, r := range runs {
		// Under a penalty that is not convex, F may rise on the way to a lower point of any model.
		if p := r.problem.Penalty; p != nil && !p.Convex {
			continue
		}
		step := 1
		for i, c := range r.calls {
			switch {
			case c.block == "update":
				step++
			case c.block != "direction" || r.Vars["d"].Data == nil || r.noise[i] > quiet:
			case !(c.Slope*c.Alpha < 0):
				return lacks("on %s, step %d does not start downhill", r.problem.Name, step)
			default:
				found = has
			}
		}
	}
	return found
}
