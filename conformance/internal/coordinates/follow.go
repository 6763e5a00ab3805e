package coordinates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/cells"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/internal/rows/models"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/coordinates"
	"github.com/optbench/optbench/spec"
)

// follower replays a solver's passes in the interpreter. Each starts from the solver's own point.
type follower struct {
	spec    *spec.Solver
	values  solvers.Values
	order   string
	report  *evidence.Report
	problem string
	// model is nil for a trace, which is given no claim that has assumptions.
	model *models.Case
	// varied marks a run under other settings than those asked about.
	varied bool
	survey *audit.Survey

	machines  interp.Ensemble
	first, at *trace.Record
	terms     []coordinates.Term
	// hessian may be nil. curvatures has 0 for a coordinate whose bound is not yet known.
	hessian, curvatures []float64
	orders              audit.Orders
	// pass is the one being judged.
	pass pass
	// points holds each machine's x, kept its per-coordinate state, and draws what is left of the pass's.
	points, kept [][]float64
	draws        []solvers.Draws
	// passes counts from 1, and steps counts those that are done, both within the stage. earlier counts the passes before that.
	passes, steps, earlier int
	// unsure is set by a branch that rounding could decide, and lost by a wrong step.
	unsure, lost bool
}

func newFollower(s *spec.Solver, values solvers.Values, report *evidence.Report) *follower {
	machines := interp.NewEnsemble(s, values)
	report.Watch(s, machines)
	return &follower{spec: s, values: values, order: audit.Order(s, values), report: report, machines: machines, points: make([][]float64, len(machines)), draws: make([]solvers.Draws, len(machines))}
}

// End implements audit.Staged, as the next three do.
func (f *follower) End() *trace.Record {
	if f.lost {
		return nil
	}
	return f.at
}

func (f *follower) Fail(rec *trace.Record, failure evidence.Failure) {
	f.report.Result(evidence.Steps, evidence.Iterates).Fail(f.locate(rec, failure))
}

func (f *follower) Afresh() audit.Staged {
	next := newFollower(f.spec, f.values, f.report)
	next.survey, next.machines, next.earlier = f.survey, next.machines[:len(f.machines)], f.earlier+f.passes
	return next
}

func (f *follower) Follow(rec *trace.Record) (err error) {
	defer func() { f.at = rec }()
	if f.at == nil {
		return f.begin(rec)
	}
	f.pass, err = f.readPass(rec)
	if err != nil || f.lost {
		return err
	}
	f.passes++
	f.learnCurvatures()
	if f.survey == nil && !f.judgeOrder(rec) {
		return nil
	}
	return f.judgePass(rec)
}

func (f *follower) begin(rec *trace.Record) error {
	term, err := cells.ReadTerm(rec, f.spec, false)
	if err != nil {
		return err
	}
	n := len(rec.X)
	f.first, f.curvatures, f.orders = rec, make([]float64, n), audit.Orders{Items: "coordinates", Count: n}
	for j := range n {
		f.terms = append(f.terms, coordinates.TermOf(term, j))
	}
	for _, m := range f.machines {
		w := &coordinates.Work{Kept: make([]float64, f.spec.Kept)}
		m.Allocate(n)
		interp.CoordinatesMethod{Machine: m}.Start(w)
		f.kept = append(f.kept, slices.Repeat(w.Kept, n))
	}
	f.hessian, err = readHessian(rec)
	return err
}

// judgeOrder leaves a greedy one's choices to judgeInputs.
func (f *follower) judgeOrder(rec *trace.Record) bool {
	if f.order == "greedy" && f.model == nil && f.hessian == nil {
		f.report.Remark(`not shown: that any step but the first of a pass is greedy; that needs a constant "hessian"`)
	}
	if rec.Extra["order"] == nil {
		return true
	}
	result, fault := f.report.Result(evidence.Steps, stepOrder), f.orders.Judge(f.order, f.pass.order)
	switch {
	case fault != "":
		result.Fail(f.locate(rec, evidence.Failure{Message: fault}))
		f.lost = true
	case f.order == "sampled" && f.beginsGreedily():
		result.Undecided++ // a greedy order repeats coordinates too
		if result.Passed == 0 {
			result.Lack = "every pass may begin with the most promising coordinate, so nothing tells it from a greedy one"
		}
	case f.order != "greedy":
		result.Passed, result.Lack = result.Passed+1, ""
	}
	return !f.lost
}

func (f *follower) judgePass(rec *trace.Record) error {
	for i := range f.points {
		f.points[i] = slices.Clone(f.at.X)
	}
	audit.Deal(rec, f.draws)
	last := make([]int, len(rec.X))
	for k, j := range f.pass.order {
		last[int(j)] = k
	}
	var inputs []finding
	before, from := f.steps, slices.Clone(f.at.X)
	for k, number := range f.pass.order {
		j := int(number)
		f.step(k, j)
		if f.draws[0].Lacking > 0 && rec.Extra["draws"] == nil && f.model == nil {
			return rec.Lacks("draws", `the spec takes random numbers, so a pass needs "draws"`)
		}
		if f.survey == nil {
			inputs = append(inputs, f.judgeInputs(k, from, f.points[0][j])...)
			f.judgeProperties(rec, j, last[j] == k)
		}
		from[j] = f.points[0][j]
	}
	want, tol := f.machines.Bound(func(i int) interp.Value { return interp.Vector(f.points[i]) })
	if f.survey.Note(f.steps-before, f.at.X, rec.X, want.Data) {
		return nil
	}
	found, result := f.report.Precision().Compare(f.at.X, rec.X, want, tol), f.report.Result(evidence.Steps, evidence.Iterates)
	o, stray := found.Weigh(f.unsure), audit.Misdrawn(rec, &f.draws[0])
	if f.unsure {
		stray = nil
	}
	if o == evidence.Refuted || stray != nil {
		stray = cmp.Or(stray, new(found.Misstep("the pass ends off the spec's point by", "its move")))
		audit.Blame(stray, f.spec.Block("update"))
		result.Fail(f.locate(rec, *stray))
		f.lost = true
		return nil
	}
	f.tally(rec, inputs, found.Fits() && !f.unsure)
	f.unsure = f.unsure && o != evidence.Confirmed
	if f.survey != nil && o == evidence.Confirmed {
		f.survey.Lengths += f.steps - before
	}
	result.Count(o, f.steps-before)
	if evidence.HasState(f.spec) && f.passes > 1 {
		f.report.Result(evidence.Steps, evidence.Stateful).Count(o, f.steps-before)
	}
	return nil
}

// tally counts a pass's inputs. They were judged at the interpreter's points, so a miss proves nothing unless those are surely the solver's.
func (f *follower) tally(rec *trace.Record, inputs []finding, sure bool) {
	for _, input := range inputs {
		switch result := f.report.Result(evidence.Steps, input.result); {
		case input.failure == nil:
			result.Passed++
		case sure:
			result.Fail(f.locate(rec, *input.failure))
		default:
			result.Count(evidence.Misfit, 1)
		}
	}
}

// step takes every machine through the pass's step k, in coordinate j.
func (f *follower) step(k, j int) {
	size := f.spec.Kept
	f.unsure = f.machines.CloseCall(func(i int, m *interp.Machine) {
		x := f.points[i]
		w := &coordinates.Work{
			X: x[j], J: float64(j + 1), K: float64(f.steps), Epoch: float64(f.passes - 1),
			Kept: f.kept[i][j*size:][:size], Term: f.terms[j], Draws: &f.draws[i],
		}
		if f.pass.slopes != nil {
			w.G, w.Curvature = f.pass.slopes[k], f.pass.curvatures[k]
		} else {
			slope, terms := f.quadraticSlope(j, x)
			w.G, w.Curvature = m.Round(interp.Scalar(slope), interp.Scalar(terms)).Float(), f.curvatures[j]
		}
		interp.CoordinatesMethod{Machine: m}.Update(w)
		x[j] = min(max(w.XNew, w.Term.Lower), w.Term.Upper)
	}) || f.unsure
	f.steps++
}

// judgeProperties tests the last step, in coordinate j. If that was the pass's last there, and the driver
// has not clipped it, it ended at the solver's own value; otherwise only the interpreter's is known.
func (f *follower) judgeProperties(rec *trace.Record, j int, last bool) {
	if last && f.pass.slopes != nil && f.machines[0].Vars["x_new"].Float() == f.points[0][j] {
		for i, m := range f.machines {
			// The solver's value keeps each shadow's rounding error.
			m.Vars["x_new"] = interp.Scalar(rec.X[j] + (f.points[i][j] - f.points[0][j]))
		}
	}
	for _, p := range f.spec.Properties {
		if p.Assumes != nil && !f.model.Meets(p.Assumes) {
			continue
		}
		result, v := f.report.Result(evidence.Properties, p.Name), f.machines.Judge(p.Claim)
		if o := evidence.WeighClaim(v, f.unsure); o != evidence.Refuted {
			result.CountClaim(o, f.varied)
		} else {
			result.Fail(f.locate(rec, evidence.FalseClaim(fmt.Sprintf("the claim is false in step %d", f.steps), p, v)))
		}
	}
}

func (f *follower) locate(rec *trace.Record, failure evidence.Failure) evidence.Failure {
	failure.Problem, failure.Iteration, failure.TraceLine = f.problem, f.earlier+f.passes, rec.Line
	return failure
}
