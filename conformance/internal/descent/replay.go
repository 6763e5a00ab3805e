package descent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// maxDense is the most unknowns in a trace of a spec with n×n matrices. The
// interpreter keeps each product of each of its machines in full.
const maxDense = 2000

// validate refuses a record whose fields do not fit the spec or each other.
func (f *follower) validate(rec *trace.Record) error {
	n := len(rec.X)
	switch curvature, hessian := len(rec.Extra["curvature"]), len(f.hessian(rec)); {
	case rec.Extra["reported"] != nil && f.spec.Reports && len(rec.Extra["reported"]) != n:
		return rec.Errorf(`"reported" has %d numbers, not %d`, len(rec.Extra["reported"]), n)
	case rec.G == nil && f.needsGradient():
		return rec.Lacks("g", `"g" is missing`)
	case (f.spec.Matrices > 0 || f.spec.SecondOrder()) && n > maxDense:
		return rec.Errorf("%s needs n×n matrices, so its traces may have %d unknowns, not %d", f.spec.Name, maxDense, n)
	case f.spec.SecondOrder() && !f.spec.Systems && hessian != n*n, f.spec.Systems && hessian != 0 && hessian != n*n:
		return rec.Lacks("hessian", `%s needs "hessian", with %d×%d finite numbers`, f.spec.Name, n, n)
	case f.spec.Residuals && !f.spec.Equation && (rec.Extra["residuals"] == nil || len(rec.Extra["jacobian"]) != n*len(rec.Extra["residuals"])):
		return rec.Lacks("residuals", `%s needs "residuals", and "jacobian" with a row of %d finite numbers for each`, f.spec.Name, n)
	case curvature != 0 && curvature != n:
		return rec.Errorf(`"curvature" has %d numbers, not %d`, curvature, n)
	}
	return nil
}

// hessian returns a record's Hessian, which for equations may be given as the Jacobian.
func (f *follower) hessian(rec *trace.Record) []float64 {
	if f.spec.Equation && rec.Extra["hessian"] == nil {
		return rec.Extra["jacobian"]
	}
	return rec.Extra["hessian"]
}

// lacksProbes notes that the present record cannot be judged without them.
func (f *follower) lacksProbes() {
	f.lacks = f.to.Lacks("probes", `%s evaluates the objective on the way to this iterate, so it needs "probes"`, f.spec.Name)
}

// probesSteer reports whether the direction's probes bear on anything but the first step length.
func (f *follower) probesSteer() bool {
	if f.search() == solvers.NoSearch || f.search() == solvers.Backtracking {
		return true
	}
	probed := []string{"value", "gradient"}
	var mark func(body []*formula.Stmt, guarded bool)
	mark = func(body []*formula.Stmt, guarded bool) {
		for _, s := range body {
			reads := guarded
			formula.Walk(s.Value, func(e *formula.Expr) bool {
				reads = reads || slices.Contains(probed, e.Name)
				return !reads
			})
			if reads && s.Kind == formula.Assign && s.Target.Name != "alpha" {
				probed = append(probed, s.Target.Name)
			}
			mark(slices.Concat(s.Body, s.Body, s.Else), reads)
		}
	}
	mark(f.spec.Block("direction"), false)
	later := &formula.Stmt{Body: slices.Concat(f.spec.Block("trial"), f.spec.Block("accept"), f.spec.Block("update"))}
	return slices.ContainsFunc(probed[2:], later.Reads)
}

// terms are what a trace's first record says of its problem.
type terms struct {
	// l1 holds each coordinate's weight, and box the whole term, with bounds if the spec heeds any.
	l1  []float64
	box solvers.Term
	// These are known if the spec reads them.
	smoothness, optimum float64
	// seed is the inner solver's.
	seed uint64
}

func termsOf(first *trace.Record, s *spec.Solver, single bool) (t terms, err error) {
	for _, constant := range []struct {
		name string
		read bool
		to   *float64
	}{{"smoothness", s.Smoothness, &t.smoothness}, {"optimum", s.Optimum, &t.optimum}} {
		if given := first.Extra[constant.name]; len(given) == 1 {
			*constant.to = given[0]
		} else if constant.read {
			return t, first.Lacks(constant.name, `%s reads %s, so the first line needs %[2]q, one number`, s.Name, constant.name)
		}
	}
	t.seed = solvers.Defaults().Seed
	if given := first.Extra["seed"]; given != nil && s.Inner != nil {
		if len(given) != 1 || given[0] != math.Trunc(given[0]) || given[0] < 0 || given[0] >= 1<<53 {
			return t, first.Errorf("the seed must be one whole number, from 0 to 2^53 - 1")
		}
		t.seed = uint64(given[0])
	}
	l1, n := first.Extra["l1"], len(first.X)
	if l1 == nil {
		l1 = []float64{0}
	}
	if len(l1) != 1 || l1[0] < 0 {
		return t, first.Errorf("l1 must be one number, at least 0")
	}
	t.l1 = slices.Repeat(l1, n)
	var free []int
	for _, i := range first.Extra["unpenalised"] {
		if i != math.Trunc(i) || i < 0 || i >= float64(n) {
			return t, first.Errorf("unpenalised coordinate %v is not among 0 to %d", i, n-1)
		}
		t.l1[int(i)], free = 0, append(free, int(i))
	}
	slices.Sort(free)
	free = slices.Compact(free)
	side := func(name string, none float64) []float64 {
		if given := first.Extra[name]; len(given) > 1 {
			return given
		}
		return slices.Repeat(append(first.Extra[name], none)[:1], n)
	}
	box := solvers.Term{L1: l1[0], Unpenalised: free, Lower: side("lower", math.Inf(-1)), Upper: side("upper", math.Inf(1))}
	if first.Penalty != nil {
		box.Penalty, err = first.Penalty.New(n - len(free))
		if err != nil {
			return t, first.Errorf("%w", err)
		}
		if single && box.Penalty.Set {
			box.Penalty = widened(*box.Penalty)
		}
	}
	switch err := box.Validate(n); {
	case err != nil:
		return t, first.Errorf("%w", err)
	case box.Clip(slices.Clone(first.X)) > 0:
		return t, first.Errorf("the start is outside the bounds; record it as the solver has clipped it")
	case box.Bounded() && !s.Bounds:
		return t, first.Errorf("the trace has bounds, which the spec ignores")
	case refusal(s, box, n) != nil:
		return t, first.Errorf("%s cannot take the trace's problem: %w", s.Name, refusal(s, box, n))
	case !fmath.Finite(box.PenaltyValue(first.X)):
		return t, first.Errorf("the start is outside the set %s; record it as the solver has projected it", box.Penalty.Name)
	case !s.Bounds:
		box.Lower, box.Upper = nil, nil
	}
	t.box = box
	return t, nil
}

// widened returns a set that also holds its points as float32 rounds them.
func widened(set solvers.Penalty) *solvers.Penalty {
	const rounding = 16 * 0x1p-23
	exact := set.Value
	set.Value = func(x []float64) float64 {
		nearest := make([]float64, len(x))
		set.Prox(x, 1, nearest)
		if floats.Distance(x, nearest, 2) <= rounding*floats.Norm(x, 2) {
			return 0
		}
		return exact(x)
	}
	return &set
}

// whole returns the objective with its L1 term or penalty.
func (f *follower) whole(p trace.Point) float64 {
	penalty := 0.0
	for i, x := range p.X {
		penalty += f.l1[i] * math.Abs(x)
	}
	return p.F + penalty + f.box.PenaltyValue(p.X)
}

// replay answers a direction's questions from what was recorded.
type replay struct {
	// The interpreter forms every product itself, so only the one that subproblems need is here.
	linesearch.Oracle
	follower *follower
	at       *trace.Record
	calls    []trace.Point
	// asked are the points of the probes, and answers the nearest that were recorded.
	asked   []interp.Value
	answers []trace.Point
}

func (f *follower) replay(calls []trace.Point) *replay {
	return &replay{follower: f, at: f.at, calls: calls}
}

func (r *replay) Hessian() linalg.Square {
	n := len(r.at.X)
	if r.follower.hessian(r.at) == nil {
		r.follower.lacks = r.at.Lacks("hessian", `%s needs "hessian", with %d×%[2]d finite numbers: for equations, their Jacobian`, r.follower.spec.Name, n)
		return linalg.NewSquare(n)
	}
	return linalg.Over(n, r.follower.hessian(r.at))
}

func (r *replay) HessianTimes(v, product []float64) { r.Hessian().Multiply(v, product) }

func (r *replay) Residuals() []float64 {
	if r.follower.spec.Equation {
		return r.at.G
	}
	return r.at.Extra["residuals"]
}

func (r *replay) Jacobian() [][]float64 {
	rows, columns := r.at.Extra["jacobian"], make([][]float64, len(r.at.X))
	if r.follower.spec.Equation {
		rows = r.Hessian().Cells
	}
	for k, cell := range rows {
		columns[k%len(columns)] = append(columns[k%len(columns)], cell)
	}
	return columns
}

func (r *replay) Curvature() []float64 {
	if c := r.at.Extra["curvature"]; c != nil {
		return c
	}
	return slices.Repeat([]float64{1}, len(r.at.X))
}

func (r *replay) Probe(at, g []float64) float64 {
	nearest, at := r.at.Point, slices.Clone(at)
	r.follower.box.Clip(at)
	for _, p := range r.calls {
		if (p.G != nil || !r.follower.spec.Reads("gradient")) && floats.Distance(p.X, at, 1) < floats.Distance(nearest.X, at, 1) {
			nearest = p
		}
	}
	r.asked, r.answers = append(r.asked, interp.Vector(at)), append(r.answers, nearest)
	copy(g, nearest.G)
	if nearest.G == nil {
		return nearest.F
	}
	// Each machine asks at a point of its own, within rounding of the recorded one.
	return nearest.F + floats.Dot(nearest.G, floats.SubTo(at, at, nearest.X))
}
