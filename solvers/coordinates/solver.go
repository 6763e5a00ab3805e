package coordinates

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/proximal"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/stage"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

const defaultPasses = 10_000

// orders are the choices of the parameter of that name. After them comes greedy.
var orders = [...]stage.Order{stage.Given, stage.Shuffled, stage.Sampled, stage.Given}

// passes is the driver. An iteration is a pass: as many steps as there are coordinates.
type passes struct {
	method              Method
	traits              solvers.Traits
	ordering            stage.Order
	greedy, workingSets bool

	columns   columns
	gram      gram
	quadratic quadratic
	general   general
	centred   centred
	model     model
	rests     rests

	work     Work
	settings solvers.Settings
	plans    stage.Plans
	only     solvers.Stage
	problem  *solvers.Problem
	random   fmath.Rand
	draws    solvers.Draws
	order    []int32
	// x is where the steps are, and shown the last point that was evaluated and finite, with the gradient g.
	x, shown, g, curvature, kept []float64
	// read holds the slope that each coordinate's last step read.
	read []float64
	// terms holds each coordinate's, unless all but the last have the first's.
	terms []Term
	sweep solvers.Sweep
	at    solvers.Iterate
	// verdict has what the convergence test last found. It may be made again from iteration retry. before is F a pass ago.
	verdict solvers.Result
	retry   int
	before  float64
	// tracks says that Smooth follows from the steps, as a quadratic's does, and stale that at has not been evaluated since.
	tracks, stale bool
	smooth        float64
	// tracked is the iterate with that value, and the slopes that were read for its gradient. It has no X until a stage has taken a step.
	tracked solvers.Iterate
}

// New returns a solver that drives method. It reads order and working_set from values.
func New(method Method, traits solvers.Traits, values solvers.Values) (solvers.Solver, error) {
	choice := int(values["order"])
	d := &passes{method: method, traits: traits, ordering: orders[choice], greedy: choice == len(orders)-1, workingSets: values["working_set"] == 1}
	d.work.Draws, d.quadratic.columns, d.general.columns = &d.draws, &d.columns, &d.columns
	return d, nil
}

// Method returns the formulas that the solver runs, for conformance tests.
func (d *passes) Method() Method { return d.method }

func (d *passes) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	p, err := stage.Admit(d.traits, p, start, s)
	if err == nil && p.Rows != nil {
		err = stage.ValidateRows(p.Rows, len(start))
	}
	if err == nil && p.Rows == nil && p.Quadratic.Rows == nil && p.Hessian == nil {
		err = errors.New("a quadratic needs Rows or a Hessian")
	}
	if err != nil {
		return solvers.Result{}, err
	}
	d.settings, d.only = s.Resolved(defaultPasses), solvers.Stage{Problem: p, Start: start}
	d.verdict, d.retry, d.before = solvers.Result{Test: stage.PassTest(p), Measure: math.Inf(1)}, 0, math.Inf(1)
	d.at, d.random, d.work.Caps = solvers.Iterate{}, *fmath.NewRand(d.settings.Seed), 0
	d.draws.Reset(&d.settings)
	plan, first := stage.Plan(stage.Stay{}), &d.only
	if inner := cmp.Or(p.Standardised, &solvers.Standardised{Problem: p}).Problem; d.workingSets && inner.Screening != nil && stage.Narrows(d.traits, inner) {
		plan, first = d.plans.For(p, start, d.traits, solvers.Search{WorkingSet: true})
	}
	status, err := stage.Run(ctx, d, &d.at, plan, first, &d.settings)
	if d.stale && !d.show() {
		status = solvers.NonFinite
	}
	r, end := d.verdict, plan.Show(&d.at, true)
	r.Status, r.X, r.G, r.F = status, end.X, end.G, end.F
	r.Iterations, r.Evaluations, r.Caps = d.at.K, d.at.Evaluations, int(d.work.Caps)
	return d.settings.Deliver(r), err
}

// Begin implements stage.Driver.
func (d *passes) Begin(next *solvers.Stage) bool {
	p, n := next.Problem, len(next.Start)
	if n != len(d.x) {
		vector.Make(n, 0, &d.x, &d.shown, &d.g, &d.curvature, &d.read)
		d.order, d.kept = make([]int32, n), make([]float64, n*d.traits.Kept)
		d.method.Allocate(n)
	}
	copy(d.x, next.Start)
	proximal.Of(p).Enter(d.x, d.g)
	copy(d.shown, d.x)
	d.problem, d.work.K, d.work.Epoch, d.at.Evaluations, d.at.Sweep = p, 0, 0, d.at.Evaluations+1, nil
	if !d.show() {
		return false
	}
	switch {
	case d.gram.borrow(p.Quadratic) || repaysGram(p, n, d.greedy):
		d.model = &d.gram
	case p.Quadratic != nil && p.Quadratic.Rows != nil:
		d.model = &d.quadratic
	default:
		d.model = &d.general
	}
	byColumns := d.model == &d.quadratic
	if rows := cmp.Or(p.Quadratic, &solvers.Quadratic{}).Rows; rows != nil && rows.Means != nil && (byColumns || d.gram.rows != nil) {
		d.centred.model, d.centred.means = d.model, rows.Means
		d.model = &d.centred
	}
	d.model.begin(p, d.x, d.g, d.curvature)
	copy(d.read, d.g)
	d.rests.model, d.tracked.X, d.smooth, d.tracks = nil, nil, d.at.Smooth, p.Quadratic != nil && next != &d.only
	// A trace lists every slope.
	if byColumns && d.traits.Monotone && !d.draws.Logging && !d.greedy && (p.L1 > 0 || p.Term().Bounded()) {
		d.rests.begin(&d.quadratic, d.curvature)
	}
	d.terms = d.terms[:0]
	for j := range n {
		// Any curvature will do for a column that has none.
		d.order[j], d.curvature[j] = int32(j), fmath.If(d.curvature[j] > 0, d.curvature[j], 1)
		if j == 0 || j == n-1 || p.Lower != nil || p.Upper != nil || len(p.Unpenalised) > 1 || p.Unpenalised != nil && !slices.Contains(p.Unpenalised, n-1) {
			d.terms = append(d.terms, TermOf(p.Term(), j))
		}
	}
	size := d.traits.Kept
	d.work.Kept = d.kept[:size]
	d.method.Start(&d.work)
	for i := size; i < len(d.kept); i++ {
		d.kept[i] = d.kept[i-size]
	}
	return true
}

func (d *passes) term(j int) *Term {
	if len(d.terms) == len(d.x) {
		return &d.terms[j]
	} else if j == len(d.x)-1 {
		return &d.terms[1]
	}
	return &d.terms[0]
}

// show makes the steps' point the iterate, and reports whether all is finite there. If not, the last one stays.
func (d *passes) show() bool {
	d.stale = false
	finite := fmath.AllFinite(d.x) && d.evaluate(d.x)
	if finite {
		copy(d.shown, d.x)
	} else {
		d.evaluate(d.shown)
	}
	return finite
}

func (d *passes) evaluate(x []float64) bool {
	p, at := d.problem, &d.at
	at.X, at.G, at.Smooth = d.shown, d.g, p.Evaluate(x, d.g)
	at.F = at.Smooth + p.Term().Value(x)
	return fmath.Finite(at.F) && fmath.AllFinite(d.g)
}

// Test implements stage.Driver. Without a certificate it is the line-search driver's. That is costly,
// so it waits until a pass gains next to nothing, and rests after a failure.
func (d *passes) Test(last bool) (status solvers.Status) {
	p, tol := d.problem, d.settings.Tol
	if d.tracks && d.tracked.X != nil && tol > 0 {
		// The estimate is tested first, whether or not an observer has had the iterate evaluated.
		if d.verdict.Measure, status = stage.TestPass(p, &d.tracked, tol, false); status == stage.Going && !last {
			return status
		} else if d.stale && !d.show() {
			return solvers.NonFinite
		}
	}
	if p.Certify != nil || tol == 0 {
		d.verdict.Measure, status = stage.TestPass(p, &d.at, tol, last)
		return status
	}
	gain := math.Abs(d.before - d.at.F)
	d.before = d.at.F
	if !slices.ContainsFunc(d.g, func(slope float64) bool { return slope != 0 }) && p.L1 == 0 && p.Penalty == nil {
		gain = 0 // none is to be had, even at the start
	}
	if !last && (d.at.K < d.retry || !(gain <= tol*tol*math.Abs(d.at.F))) {
		return stage.Going
	}
	d.verdict, _ = linesearch.Judge().Solve(context.Background(), p, d.shown, solvers.Settings{Tol: tol, MaxIter: 1}) // the problem has been admitted
	d.retry = d.at.K + d.at.K/4 + d.verdict.Evaluations
	if d.verdict.Status == solvers.Converged {
		return solvers.Converged
	}
	return stage.Going
}

// Step takes a pass. The steps need no value of f, so that is found only if something looks at it.
func (d *passes) Step(ctx context.Context) solvers.Status {
	const stepsBetweenChecks = 256
	w, size, moved := &d.work, d.traits.Kept, false
	d.ordering.Arrange(d.order, &d.random)
	d.sweep, d.draws.Log = solvers.Sweep{Order: d.order, Slopes: d.sweep.Slopes[:0], Curvatures: d.sweep.Curvatures[:0]}, d.draws.Log[:0]
	resting := d.rests.model != nil
	d.rests.beginPass()
	for k := range d.order {
		if k%stepsBetweenChecks == stepsBetweenChecks-1 && ctx.Err() != nil {
			return solvers.Cancelled
		}
		if d.greedy {
			d.order[k] = d.mostPromising()
		}
		j := int(d.order[k])
		if resting && d.rests.holds(j) {
			continue
		}
		x := d.x[j]
		slope := d.model.slope(j, x)
		d.read[j] = slope
		w.X, w.G, w.Curvature, w.J, w.Term = x, slope, d.curvature[j], float64(j+1), *d.term(j)
		if size > 0 {
			w.Kept = d.kept[j*size:][:size]
		}
		if d.draws.Logging {
			d.sweep.Slopes, d.sweep.Curvatures = append(d.sweep.Slopes, w.G), append(d.sweep.Curvatures, w.Curvature)
		}
		d.method.Update(w)
		w.K++
		if to := w.Term.clip(w.XNew); to != x {
			d.model.move(j, to-x)
			d.smooth += float64((to - x) * (slope + float64(d.curvature[j]*(to-x)/2)))
			d.x[j], moved = to, true
			if resting {
				d.rests.moved(j, to-x)
			}
		} else if resting {
			d.rests.stayed(j, d.method, w)
		}
	}
	// A pass over a working set is about as much work as evaluating it.
	evaluates := d.settings.Watches() && (!d.tracks || d.draws.Logging || d.settings.Target != nil)
	switch {
	case !moved && d.ordering != stage.Sampled && !d.traits.Draws && !d.traits.NullSteps:
		return solvers.NoProgress
	case !fmath.AllFinite(d.x) || evaluates && !d.show():
		d.stale = !evaluates
		return solvers.NonFinite
	}
	d.stale, d.at.K, d.at.Evaluations, w.Epoch = !evaluates, d.at.K+1, d.at.Evaluations+1, w.Epoch+1
	if d.tracks {
		d.tracked = solvers.Iterate{K: d.at.K, Evaluations: d.at.Evaluations, X: d.x, G: d.read, Smooth: d.smooth, F: d.smooth + d.problem.Term().Value(d.x)}
	}
	if d.tracks && d.stale {
		copy(d.shown, d.x)
		d.at.Smooth, d.at.F = d.tracked.Smooth, d.tracked.F
	}
	d.at.Draws, d.at.Sweep = d.draws.Log, &d.sweep
	return stage.Going
}

// mostPromising returns the first coordinate whose proximal step is the longest, in units of its curvature (the rule GSL-r of Nutini et al., ICML 2015).
func (d *passes) mostPromising() (best int32) {
	most := 0.0
	for j, x := range d.x {
		c := d.curvature[j]
		step := d.term(j).Prox(x-d.model.slope(j, x)/c, 1/c) - x
		if promise := c * step * step; promise > most {
			best, most = int32(j), promise
		}
	}
	return best
}

// Footprint serves Algorithm.Footprint.
func (d *passes) Footprint(p *solvers.Problem, start []float64, _ int) solvers.Footprint {
	const ownVectors, rowVectors = 10, 3
	n := float64(len(start))
	bytes := float64(8 * (ownVectors + float64(d.traits.Kept)) * n)
	if repaysGram(p, len(start), d.greedy) {
		bytes += float64(8 * n * n)
	} else if rows := cmp.Or(p.Rows, cmp.Or(p.Quadratic, &solvers.Quadratic{}).Rows); rows != nil {
		a := rows.A
		bytes += float64(8*(len(a.Dense)+len(a.Value)) + 6*len(a.Index) + 8*rowVectors*a.Rows)
		bytes += fmath.If(a.Sparse(), 8*rowVectors*float64(len(vector.Window{})), 0)
	}
	return solvers.Footprint{Bytes: bytes, Unknowns: len(start)}
}
