package descent

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/internal/proximal"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// follower follows a line-search solver with the interpreter. The interpreter
// is fed the solver's own iterates, so the two never drift apart.
type follower struct {
	spec   *spec.Solver
	values solvers.Values
	report *evidence.Report
	survey *audit.Survey
	// problem names the run, unless it is a trace. recorded says that the present
	// record holds every evaluation since the one before.
	problem  string
	recorded bool
	// meets says whether the problem meets some assumptions. A trace does not say, and is given no claim that asks.
	meets func(assumptions []string) bool
	// varied marks a run under other settings than those asked about.
	varied bool
	// unclaimed marks a run in which only the steps are judged.
	unclaimed bool

	machines interp.Ensemble
	methods  []*interp.Method
	// draws holds what each machine has left of the present record's.
	draws    []solvers.Draws
	settings solvers.Search
	terms
	// lacks is the error for a field that the formulas asked for, and the record did not have.
	lacks error
	// determined says that the present step's length is the spec's to fix.
	determined bool
	// firstValue is F at the start, and firstGradient the size of the gradient there.
	firstValue, firstGradient float64
	// initial holds the values with which the state last started.
	initial map[string]interp.Value
	// at is the iterate that the step starts from, and to the one that it reaches.
	// first is the one that the run began with.
	first, at, to *trace.Record
	// gradientless says that some record has left out a gradient that no formula reads.
	gradientless bool
	// before is f at the iterate before at.
	before float64
	// step counts all steps, and k those since the state was at its start.
	step, k int
	// staged says that the run is one stage of a trace.
	staged bool
	// unsure is set by a branch that rounding could decide, until a step is confirmed.
	unsure bool
	// doubted says that it has outlasted a step. A later step need not read the state that such a branch changed.
	doubted bool
	// strayed is set for good by a step that does not fit, since a later one that does need not show all the state.
	strayed bool
	// askedElsewhere says that the last direction evaluated the objective at another point.
	askedElsewhere bool
	// lost is set by a wrong step, after which the solver's state is unknown.
	lost bool
	// stateShown is set once a step has depended on the state, or none can.
	// trying is set in the run that finds out whether one can.
	stateShown, trying bool
	symptoms
	// ending is set by a wrong step that may be no more than a search's last struggle.
	ending *ending
	stall  stall
}

func newFollower(s *spec.Solver, values solvers.Values, report *evidence.Report) *follower {
	f := &follower{spec: s, values: values, report: report, machines: interp.NewEnsemble(s, values)}
	f.settings = s.Search(values)
	report.Watch(s, f.machines)
	for _, m := range f.machines {
		m.Vars["_c1"], m.Vars["_c2"] = interp.Scalar(f.settings.C1), interp.Scalar(f.settings.C2)
		f.methods, f.draws = append(f.methods, m.Method()), append(f.draws, solvers.Draws{})
	}
	return f
}

// follow judges the step to rec.
func (f *follower) follow(rec *trace.Record) error {
	if err := f.validate(rec); err != nil {
		return err
	}
	rec = f.withGradient(rec)
	if err := f.judge(rec); err != nil {
		return err
	}
	f.watchStall(rec)
	return nil
}

func (f *follower) judge(rec *trace.Record) (err error) {
	switch {
	case f.at == nil:
		f.first, f.at, f.before = rec, rec, rec.F
		if f.terms, err = termsOf(rec, f.spec, f.report.Single); err == nil {
			f.firstValue, f.firstGradient = f.whole(rec.Point), floats.Norm(rec.G, 2)+floats.Norm(f.l1, 2)
			f.deal(rec)
			f.start()
			f.auditDraws(rec)
		}
		return cmp.Or(err, f.lacks)
	case f.lost:
		f.watchEnding(rec)
		return nil
	case slices.Equal(rec.X, f.at.X) && !f.isNullStep(rec):
		if rec.Complete && f.survey == nil && !f.spec.Draws {
			f.judgeAbandoned(rec)
		}
		// In float32 a repeated point may hide a step that has changed the state.
		f.unsure = f.unsure || f.report.Single
		return nil
	}
	f.to, f.recorded = rec, rec.Complete && f.survey == nil
	f.step++
	f.examine()
	f.deal(rec)
	f.judgeStep()
	if f.auditDraws(rec); f.lacks != nil {
		return f.lacks
	}
	f.k++
	f.judgeReported(rec)
	f.at, f.before = rec, f.at.F
	return nil
}

func (f *follower) judgeStep() {
	calls := f.withoutSurvey(f.to.Probes)
	if f.to.Restarted {
		if calls = f.judgeFailedSearch(calls); f.lost {
			return
		}
		f.report.Restarted()
		f.start()
	}
	f.doubted = f.doubted || f.unsure
	stateKnown := !f.doubted && !f.strayed
	calls = f.direct(calls)
	if f.lost {
		return
	}
	own := f.search() == solvers.OwnSearch
	f.determined = f.search() == solvers.NoSearch || own && (f.recorded || f.spec.Redirects || f.to.Probes != nil)
	if own && f.determined && !f.recorded && !f.inferOwn(calls) {
		f.determined = f.spec.Redirects
		if f.determined && f.to.Probes == nil && f.readsTrial() {
			f.lacksProbes()
			return
		}
	}
	alphas := f.alphas()
	if f.recorded {
		if alphas = f.judgeTrials(calls, alphas); f.lost {
			return
		}
	}
	found, free := f.fit(f.to.Point, alphas)
	if f.askedElsewhere && !f.recorded && f.to.Probes == nil {
		f.lacksProbes()
		return
	}
	weighed := f.weigh(found)
	if f.survey.Note(1, f.at.X, f.to.X, found.Want) {
		weighed = evidence.Unclear
	}
	if weighed == evidence.Confirmed && (f.problem == "" && f.to.Restarted || !f.recorded && len(f.at.X) == 1 && !f.lengthFits(alphas, found)) {
		// Any method can restart, and on a line any direction fits.
		weighed = evidence.Unclear
	}
	if weighed == evidence.Refuted && f.directionInDoubt() {
		weighed = evidence.Unclear
	}
	if weighed == evidence.Refuted {
		f.lost = true
		message := "no step length gives this iterate"
		if f.determined {
			// Only the spec's own length has been tried.
			message = "the spec's step does not give this iterate"
		}
		failure := f.misstep(message, found)
		failure.Cause = f.directionCause(found)
		f.failUnlessEnded(failure, found.Want)
		return
	}
	inTrace := f.problem == "" && f.survey == nil
	if inTrace && weighed == evidence.Misfit && stateKnown && f.unsure && found.Weigh(false) == evidence.Refuted {
		if failure, broken := f.brokenOnEveryBranch(); broken {
			f.lost = true
			f.failUnlessEnded(failure, found.Want)
			return
		}
	}
	f.tally(evidence.Iterates, weighed)
	firstMisfit := !f.strayed && weighed == evidence.Misfit
	f.strayed = f.strayed || firstMisfit
	if inTrace && weighed == evidence.Misfit {
		f.remarkOnMisfit(found, own && !f.recorded)
	}
	if inTrace && own && !f.determined {
		f.report.Remark(`not shown: the lengths of some steps, which follow from no rejections that the trace lists; list the rejected points under "trials"`)
	}
	f.tallyState(weighed, alphas, found)
	if f.survey != nil && weighed == evidence.Confirmed && f.lengthFits(alphas, found) {
		f.survey.Lengths++
	}
	if f.survey != nil && weighed == evidence.Confirmed && f.search() != solvers.NoSearch {
		f.survey.Alphas, f.survey.Shares = append(f.survey.Alphas, found.alphas[0]), append(f.survey.Shares, found.alphas[0]/alphas[0])
	}
	trusted := found.Fits() && found.Resolved()
	if own && f.determined && trusted && !f.spec.Redirects {
		// A length that the update keeps is better known from the point than from the search.
		if fitted, flat := f.refine(f.to.X, found.alphas[0]); !flat && fitted.Fits() {
			found.alphas = fitted.alphas
		}
	}
	f.arrive(f.to.Point, found.alphas)
	f.judgeAcceptance(trusted && !free && !f.lostInRounding && (!f.spec.ReadsGradient || !f.gradientIsNoise(f.to.Point)))
	f.unsure = f.unsure && weighed != evidence.Confirmed
	f.judgeProperties(true, trusted && !f.unsure)
	f.unsure = f.unsure || f.report.Single && (f.hidesChange(found.Want) || f.mayMissBound())
	// The first slight misfit shows more rounding than the shadows have, and the update may magnify it.
	f.unsure = f.unsure || firstMisfit && f.usesState()
	f.each(func(_ int, m *interp.Method) { m.Run("update") })
	f.judgeProperties(false, trusted && !f.unsure && !f.lostInRounding)
}

// each runs statements on every machine.
func (f *follower) each(run func(i int, m *interp.Method)) {
	if f.machines.CloseCall(func(i int, _ *interp.Machine) { run(i, f.methods[i]) }) {
		f.unsure = true
	}
}

// work returns what the driver holds for machine i.
func (f *follower) work(i int, oracle linesearch.Oracle) *linesearch.Work {
	w := &linesearch.Work{
		K: float64(f.k), X: f.at.X, G: f.at.G, SmoothOld: f.before, Smooth: f.at.F, F: f.whole(f.at.Point),
		L1: f.l1, Lower: f.box.Lower, Upper: f.box.Upper, Count: len(f.replay(nil).Residuals()), Oracle: oracle,
		Term: proximal.Term{Term: f.box}, Draws: &f.draws[i], Smoothness: f.smoothness, Optimum: f.optimum,
	}
	w.Draws.Seed, w.Subproblems = f.seed, audit.Subproblems(f.spec, w)
	return w
}

func (f *follower) start() {
	f.k, f.unsure, f.doubted, f.strayed = 0, false, false, false
	for i, m := range f.methods {
		m.Allocate(len(f.at.X))
		m.Start(f.work(i, f.replay(nil)))
	}
	f.initial = maps.Clone(f.machines[0].Vars)
}

// direct runs the direction, and returns the calls that were not its probes.
func (f *follower) direct(calls []trace.Point) []trace.Point {
	if history := f.spec.History; history != nil && !f.varied {
		f.report.Stored(f.machines[0].Stored(), int(f.values[history.Keep]))
	}
	oracles := make([]*replay, len(f.methods))
	f.each(func(i int, m *interp.Method) {
		oracles[i] = f.replay(calls)
		w := f.work(i, oracles[i])
		if m.Direction(w); w.Search <= solvers.WeakWolfe && w.Longest != 0 {
			m.Vars["alpha"] = interp.Scalar(min(w.Alpha, w.Longest))
		}
	})
	f.askedElsewhere = slices.ContainsFunc(oracles[0].asked, func(v interp.Value) bool { return !slices.Equal(v.Data, f.at.X) })
	if f.askedElsewhere && !f.recorded && f.to.Probes == nil {
		// A probe that only sets the first trial of a search leaves the path as it is.
		f.askedElsewhere = f.probesSteer()
		return calls
	}
	for j, answer := range oracles[0].answers {
		found := f.compare(answer.X, func(i int) interp.Value {
			return oracles[i].asked[min(j, len(oracles[i].asked)-1)]
		})
		if f.weigh(found) == evidence.Refuted {
			f.lost = true
			f.fail(evidence.Trials, f.misstep("the objective was not evaluated where the spec's direction asks", found))
		}
		if i := slices.IndexFunc(calls, func(p trace.Point) bool { return slices.Equal(p.X, answer.X) }); i >= 0 {
			calls = slices.Delete(slices.Clone(calls), i, i+1)
		}
	}
	return calls
}

// arrive puts every machine at a trial point. Another sum of the same terms
// could have given its values.
func (f *follower) arrive(p trace.Point, alphas []float64) {
	for i, m := range f.methods {
		m.Arrive(&linesearch.Work{Alpha: alphas[i], XNew: p.X, GNew: p.G, SmoothNew: p.F, FNew: f.whole(p)})
		for _, name := range []string{"f_new", "F_new"} {
			m.Vars[name] = m.Round(m.Vars[name], m.Vars["F_new"])
		}
		if p.G != nil {
			m.Run("slope")
		}
	}
}

// search returns the kind of search. That is taken to be none until a direction has been run.
func (f *follower) search() int {
	if kind := f.machines[0].Vars["_search"].Data; len(kind) > 0 {
		return int(kind[0])
	}
	return solvers.NoSearch
}

// alphas returns the step length in each machine.
func (f *follower) alphas() (values []float64) {
	for _, m := range f.machines {
		values = append(values, m.Vars["alpha"].Float())
	}
	return values
}

// statement returns the last assignment of a name in a block, which must have one.
func (f *follower) statement(block, name string) *formula.Stmt {
	all := formula.Assignments(f.spec.Block(block), name)
	return all[len(all)-1]
}

func (f *follower) tally(name string, o evidence.Outcome) {
	f.report.Result(evidence.Steps, name).Count(o, 1)
}

func (f *follower) fail(name string, failure evidence.Failure) {
	f.report.Result(evidence.Steps, name).Fail(f.locate(failure))
}

func (f *follower) locate(failure evidence.Failure) evidence.Failure {
	failure.Problem, failure.Iteration, failure.TraceLine = f.problem, f.step, f.to.Line
	failure.Cause = cmp.Or(f.misplaced, failure.Cause)
	return failure
}
