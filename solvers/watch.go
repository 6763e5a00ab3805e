package solvers

// Calls is a set of a Problem's callbacks.
type Calls uint8

// The callbacks. ProductCalls are those of the Hessian, and of the Jacobian and its transpose.
const (
	EvalCalls Calls = 1 << iota
	ValueCalls
	GradientCalls
	HessianCalls
	CurvatureCalls
	ResidualCalls
	JacobianCalls
	ProductCalls

	AllCalls = ^Calls(0)
)

// A Watcher is told of calls, to count, time or record them.
type Watcher struct {
	// Calls are those that it is told of, and 0 means all. The others cost nothing more than they did.
	Calls Calls
	// Before, which may be nil, precedes each.
	Before func()
	// After, which may be nil, follows each, with its point, any vector that it wrote, and any value that it returned.
	After func(call Calls, x, out []float64, f float64)
}

func (w Watcher) before() {
	if w.Before != nil {
		w.Before()
	}
}

// Watched returns a copy of p whose callbacks, and those of its stages, tell w of their calls.
func (p *Problem) Watched(w Watcher) *Problem {
	if w.Calls == 0 {
		w.Calls = AllCalls
	}
	if w.After == nil {
		w.After = func(Calls, []float64, []float64, float64) {}
	}
	watched := *p
	if eval := p.Eval; eval != nil && w.Calls&EvalCalls != 0 {
		watched.Eval = func(x, g []float64) float64 { w.before(); f := eval(x, g); w.After(EvalCalls, x, g, f); return f }
	}
	if value := p.Value; value != nil && w.Calls&ValueCalls != 0 {
		watched.Value = func(x []float64) float64 { w.before(); f := value(x); w.After(ValueCalls, x, nil, f); return f }
	}
	watched.Gradient, watched.Hessian = w.writer(GradientCalls, p.Gradient), w.writer(HessianCalls, p.Hessian)
	watched.Curvature, watched.HessianProduct = w.writer(CurvatureCalls, p.Curvature), w.product(p.HessianProduct)
	if r := p.Residuals; r != nil {
		watched.Residuals = &Residuals{r.Count, w.writer(ResidualCalls, r.Eval), r.Jacobian, r.Block, w.product(r.Product), w.product(r.TransposedProduct)}
		if r.Jacobian != nil && w.Calls&JacobianCalls != 0 {
			watched.Residuals.Jacobian = func(x []float64, columns [][]float64) {
				w.before()
				r.Jacobian(x, columns)
				w.After(JacobianCalls, x, nil, 0)
			}
		}
		if r.Block != nil && w.Calls&(ResidualCalls|JacobianCalls) != 0 {
			watched.Residuals.Block = w.blocks(r)
		}
	}
	if z := p.Standardised; z != nil {
		watched.Standardised = &Standardised{z.Problem.Watched(w), z.Convert, z.Restore}
	}
	if focus := p.Focus; focus != nil {
		var last, lastWatched *Problem // so that solving again allocates nothing
		watched.Focus = func(coordinates []int) *Problem {
			if part := focus(coordinates); part != last {
				last, lastWatched = part, part.Watched(w)
			}
			return lastWatched
		}
	}
	for _, plan := range [...]*Plan{&watched.Screening, &watched.Preconditioning} {
		if *plan != nil {
			*plan = &watchedPlan{Plan: *plan, watcher: w}
		}
	}
	return &watched
}

type watchedPlan struct {
	Plan
	watcher Watcher
	stage   Stage
}

func (p *watchedPlan) First(start []float64, traits Traits) *Stage {
	return p.watch(p.Plan.First(start, traits))
}

func (p *watchedPlan) Next(at *Iterate, last bool) *Stage { return p.watch(p.Plan.Next(at, last)) }

func (p *watchedPlan) watch(next *Stage) *Stage {
	if next == nil {
		return nil
	}
	p.stage = *next
	p.stage.Problem = next.Problem.Watched(p.watcher)
	return &p.stage
}

func (w Watcher) writer(call Calls, inner func(x, out []float64)) func(x, out []float64) {
	if inner == nil || w.Calls&call == 0 {
		return inner
	}
	return func(x, out []float64) { w.before(); inner(x, out); w.After(call, x, out, 0) }
}

func (w Watcher) product(inner func(x, v, out []float64)) func(x, v, out []float64) {
	if inner == nil || w.Calls&ProductCalls == 0 {
		return inner
	}
	return func(x, v, out []float64) { w.before(); inner(x, v, out); w.After(ProductCalls, x, out, 0) }
}

// blocks takes a pass over all of them for one call of the Jacobian, and one of the residuals, whose values it does not show.
func (w Watcher) blocks(r *Residuals) func(x []float64, first int, some []float64, columns [][]float64) {
	return func(x []float64, first int, some []float64, columns [][]float64) {
		if first == 0 {
			w.before()
		}
		r.Block(x, first, some, columns)
		if first+len(some) < r.Count {
			return
		}
		if w.Calls&JacobianCalls != 0 {
			w.After(JacobianCalls, x, nil, 0)
		}
		if both := JacobianCalls | ResidualCalls; w.Calls&both == both {
			w.before()
		}
		if w.Calls&ResidualCalls != 0 {
			w.After(ResidualCalls, x, nil, 0)
		}
	}
}
