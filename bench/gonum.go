package bench

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/optbench/optbench/solvers"
)

// gonums are the methods of gonum's optimize package, each with its default line search.
var gonums = map[string]gonum{
	"gonum-lbfgs": {
		// The default memory is ours, not gonum's 15, so that an iteration is the same work.
		params: []solvers.Param{{Name: "memory", Default: 10, Integer: true, Bounds: []solvers.Bound{{Relation: ">=", Limit: 1}}}},
		method: func(v solvers.Values, tol float64) optimize.Method {
			return &optimize.LBFGS{Store: int(v["memory"]), GradStopThreshold: tol}
		},
	},
	"gonum-bfgs": {
		traits: solvers.Traits{Matrices: 1},
		method: func(_ solvers.Values, tol float64) optimize.Method { return &optimize.BFGS{GradStopThreshold: tol} },
	},
	"gonum-gd": {
		method: func(_ solvers.Values, tol float64) optimize.Method {
			return &optimize.GradientDescent{GradStopThreshold: tol}
		},
	},
	"gonum-newton": {
		traits: solvers.Traits{Hessian: true, Matrices: 4},
		method: func(_ solvers.Values, tol float64) optimize.Method { return &optimize.Newton{GradStopThreshold: tol} },
	},
}

// Gonum returns the contestant of that name, such as "gonum-lbfgs".
func Gonum(name string) (Contestant, bool) {
	g, ok := gonums[name]
	return g, ok
}

type gonum struct {
	traits solvers.Traits
	params []solvers.Param
	// method takes the gradient test's threshold: 0 for gonum's default, NaN for none.
	method func(v solvers.Values, tol float64) optimize.Method
}

func (gonum) Describe(context.Context) (Info, error) {
	info := Info{Control: Observed, Local: true}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == "gonum.org/v1/gonum" {
				info.Version = "gonum " + module.Version
			}
		}
	}
	return info, nil
}

func (g gonum) Prepare(_ context.Context, task *Task) (Session, error) {
	if err := suited(g.traits, task); err != nil {
		return nil, err
	}
	values, err := solvers.Resolve(g.params, task.Set)
	if err != nil {
		return nil, err
	}
	// The methods are kept, so that they reuse their buffers as ours do.
	s := &gonumSession{task: task, own: g.method(values, 0), endless: g.method(values, math.NaN())}
	s.at, s.gradient = make([]float64, len(task.Start)), make([]float64, len(task.Start))
	return s, nil
}

type gonumSession struct {
	task         *Task
	own, endless optimize.Method
	progress     progress
	// at is the point last evaluated.
	at, gradient   []float64
	k, evaluations int
	target         *float64
}

func (s *gonumSession) Solve(ctx context.Context, stop Stop) (Answer, error) {
	problem := optimize.Problem{
		Func: s.value, Grad: s.grad, Hess: s.hess,
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	// Gonum counts the start as an iteration.
	method, settings := s.endless, &optimize.Settings{MajorIterations: stop.Iterations + 1, Converger: s}
	if stop.Own {
		method, settings.Converger = s.own, nil
	}
	s.k, s.evaluations, s.target = 0, 0, stop.Target
	s.progress.begin()
	r, err := optimize.Minimize(problem, s.task.Start, settings, method)
	if r == nil {
		return Answer{}, err
	}
	a := Answer{
		X: r.X, Seconds: s.progress.seconds(), Iterations: max(r.MajorIterations-1, 0), Evaluations: s.evaluations,
		Converged: err == nil && !r.Status.Early(), Status: r.Status.String(), Progress: s.progress.points,
	}
	if r.MajorIterations == 0 {
		a.X = s.task.Start
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		a.Status = err.Error()
	}
	return a, nil
}

func (s *gonumSession) Close() error { return nil }

// Init and Converged make s an optimize.Converger, which sees each iterate.
func (s *gonumSession) Init(int) {}

func (s *gonumSession) Converged(at *optimize.Location) optimize.Status {
	if s.target == nil {
		return optimize.NotTerminated
	}
	s.progress.add(s.k, s.evaluations+s.task.tally.charge(), at.F)
	if s.k++; at.F <= *s.target {
		return optimize.FunctionThreshold
	}
	return optimize.NotTerminated
}

// Gonum asks for f and its gradient apart. A point is evaluated, and counted, once.
func (s *gonumSession) value(x []float64) float64 {
	if s.task.OwnTime {
		defer s.progress.objective.since(time.Now())
	}
	return s.evaluate(x)
}

func (s *gonumSession) evaluate(x []float64) float64 {
	s.evaluations++
	copy(s.at, x)
	p := s.task.Instance.Problem
	if p.Gradient != nil {
		return p.Value(x)
	}
	return p.Eval(x, s.gradient)
}

func (s *gonumSession) grad(g, x []float64) {
	if s.task.OwnTime {
		defer s.progress.objective.since(time.Now())
	}
	if s.evaluations == 0 || !slices.Equal(x, s.at) {
		s.evaluate(x)
	}
	if p := s.task.Instance.Problem; p.Gradient != nil {
		p.Gradient(x, g)
	} else {
		copy(g, s.gradient)
	}
}

func (s *gonumSession) hess(h *mat.SymDense, x []float64) {
	if s.task.OwnTime {
		defer s.progress.objective.since(time.Now())
	}
	s.task.Instance.Problem.Hessian(x, h.RawSymmetric().Data)
}
