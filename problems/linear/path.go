package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/certificate"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/lbfgs"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// MaxPath is the most penalties in a path.
const MaxPath = 10_000

// A Path is a model under L1 weights that fall geometrically. Its Problem is that of the last.
type Path struct {
	*Prepared
	// L1 lists the weights. The first is λmax, the least at which only the intercepts are not 0.
	L1 []float64
	// Start is the optimum at λmax.
	Start []float64
}

// Path prepares the data once for so many weights, from λmax down to m.L1. If that is 0, they end
// where glmnet's do: at λmax/10,000, or at λmax/100 if there are fewer rows than columns.
func (m Model) Path(penalties int) (*Path, error) {
	own, err := objective.New(objective.Model(m))
	if err == nil {
		err = m.allowsPath(penalties)
	}
	if err != nil {
		return nil, err
	}
	start, err := fitIntercepts(own)
	if err != nil {
		return nil, err
	}
	first := greatestSlope(own, start)
	last := cmp.Or(m.L1, first*fmath.If(m.A.Rows < m.A.Cols, 1e-2, 1e-4))
	switch {
	case first == 0:
		return nil, errors.New("no column improves the fit, so every coefficient is 0 under any l1 and there is no path")
	case !(last < first):
		return nil, fmt.Errorf("a path falls to l1 from λmax = %.10g, where every coefficient is 0, so l1 must be less than that", first)
	}
	own.L1 = last
	p := &Path{L1: make([]float64, penalties), Start: start}
	for k := range p.L1 {
		p.L1[k] = first * fmath.Exp(float64(k)/float64(penalties-1)*(fmath.Log(last)-fmath.Log(first)))
	}
	p.L1[penalties-1] = last
	p.Prepared, err = prepare(own)
	return p, err
}

func (m Model) allowsPath(penalties int) error {
	zero := make([]float64, m.Unknowns())
	(*objective.Model)(&m).Box().Clip(zero)
	switch {
	case penalties < 2 || penalties > MaxPath:
		return fmt.Errorf("a path has from 2 to %d penalties, not %d", MaxPath, penalties)
	case m.Penalty != nil:
		return errors.New("a path is one of L1 weights, so it takes no other penalty")
	case !m.Loss.Convex:
		return fmt.Errorf("the loss %s is not said to be convex, so it has no λmax from which a path could start", m.Loss.Name)
	case vector.AbsoluteSum(zero[:m.A.Cols*m.Scores()]) > 0:
		return errors.New("a path starts where every coefficient is 0, which the bounds do not allow")
	}
	return nil
}

// fitIntercepts returns the best point at which the other coordinates are 0.
func fitIntercepts(o *objective.Objective) ([]float64, error) {
	x, first := make([]float64, o.Unknowns()), o.Penalised()
	if !o.Intercept {
		return x, nil
	}
	m, mean := standardise.CentreResponse(o.Model)
	m.A, m.L1, m.L2, m.Lower, m.Upper = &solvers.Matrix{Rows: o.A.Rows, Dense: []float64{}}, 0, 0, nil, nil
	alone, err := objective.Pack(m, m.A.Rows, nil)
	if err != nil {
		return nil, err
	}
	// A line search finds the way from afar, where Newton's steps overshoot or crawl. Those then give the last digits.
	form := &standardise.Form{Objective: alone}
	solver, _ := lbfgs.New(lbfgs.Params{}) // the defaults are valid
	near, err := solver.Solve(context.Background(), focused(form, &m, nil), x[first:], solvers.Defaults())
	if err != nil {
		return nil, err
	}
	copy(x[first:], near.X)
	o.Land(x)
	alone.Lower, alone.Upper = o.Lower[min(first, len(o.Lower)):], o.Upper[min(first, len(o.Upper)):]
	if !certificate.Minimise(form, x[first:]) {
		return nil, errors.New("the intercept alone has no best value, as when all the responses are alike, so there is no λmax for a path to start from")
	}
	x[first] += mean
	return x, nil
}

// greatestSlope returns that of the loss at x along any penalised coordinate, as far as the bounds let it move.
func greatestSlope(o *objective.Objective, x []float64) (greatest float64) {
	g := make([]float64, len(x))
	atZero := vector.AbsoluteSum(o.SlopesAsRead(g))
	slopes := o.SlopesAsRead(x)
	if vector.AbsoluteSum(slopes) <= 64*vector.Eps*atZero { // The intercepts fit exactly.
		return 0
	}
	o.TransposedAsRead(g, slopes, false)
	rounding := vector.Eps * math.Sqrt(float64(len(slopes))*vector.Dot(slopes, slopes))
	for i, slope := range g[:o.Penalised()] {
		if math.Abs(slope) > rounding*o.Norms[i] {
			greatest = max(greatest, math.Abs(o.Box().Slope(i, 0, slope)))
		}
	}
	return greatest
}

// Solve minimises under each weight in turn, from where the answers before lead, and shows each result to visit.
// It returns the last, which alone has a G. A failure does not end the path, but an error or a cancelled context does.
func (p *Path) Solve(ctx context.Context, solver solvers.Solver, s solvers.Settings, visit func(l1 float64, r solvers.Result) error) (r solvers.Result, err error) {
	defer func() {
		p.weigh(p.L1[len(p.L1)-1])
		if p.sets != nil {
			p.sets.Follows, p.sets.Partial = false, false
		}
	}()
	x := slices.Clone(p.Start)
	start := slices.Clone(x)
	for k, l1 := range p.L1 {
		at, err := p.at(l1)
		if err != nil {
			return r, err
		}
		if p.sets != nil {
			p.sets.Follows, p.sets.Partial = k > 0, k+1 < len(p.L1)
		}
		r, err = solver.Solve(ctx, at, start, s)
		if err != nil {
			return r, err
		}
		p.Centre(r.X)
		if k+1 < len(p.L1) {
			r.G = nil
		}
		if err := visit(l1, r); err != nil || r.Status == solvers.Cancelled {
			return r, err
		}
		if fmath.Finite(r.F) && fmath.AllFinite(r.X) {
			p.predict(start, x, r, k)
			copy(x, r.X)
		}
	}
	return r, nil
}

// predict writes a start for the weight after the kth: on the line through the answer before and that one, as far as no coefficient changes its sign.
// A lasso's path is such a line between the weights at which one enters or leaves. With many classes, the line would carry on any drift that they all share.
func (p *Path) predict(start, before []float64, r solvers.Result, k int) {
	copy(start, r.X)
	if k == 0 || k+1 == len(p.L1) || p.own.Classes > 0 || r.Status != solvers.Converged {
		return
	}
	further := (p.L1[k] - p.L1[k+1]) / (p.L1[k-1] - p.L1[k])
	for i, x := range r.X {
		next := x + float64(further*(x-before[i]))
		start[i] = fmath.If(i >= p.own.Penalised() || next*x > 0, next, 0)
	}
}

// at returns the problem for one weight. It serves until the next is asked for.
func (p *Path) at(l1 float64) (*solvers.Problem, error) {
	p.weigh(l1)
	if p.own.Intercept || p.inner.Change == nil {
		return p.problem(), nil
	}
	// A column stands in for the intercept, and which one can depends on the weight.
	anew, err := prepare(p.own)
	if err != nil {
		return nil, err
	}
	return anew.Problem, nil
}

func (p *Path) weigh(l1 float64) {
	p.own.SetL1(l1)
	p.inner.SetL1(l1)
}
