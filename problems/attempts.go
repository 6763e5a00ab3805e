package problems

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
)

// Attempts is the solver that "optbench solve" uses when none is named. It runs the DefaultSolver,
// and if that fails or crawls, goes on with other solvers and other starts. Its counts cover them all.
type Attempts struct {
	// Solver names the one that gave the last answer, and Notes say what was done, if it was more than one attempt.
	Solver string
	Notes  []string
	// Wrap, when set, stands between each attempt and its solver, of which it is told the name and parameters.
	// It does not see the rough solves that only rank starts.
	Wrap func(solver solvers.Solver, name string, set map[string]any) solvers.Solver

	in *Instance
}

// Attempts returns a solver for the instance's own Problem.
func (in *Instance) Attempts() *Attempts { return &Attempts{in: in} }

// defaultIterations is the line-search driver's limit, which all the attempts share.
const defaultIterations = 100_000

// Solve implements solvers.Solver. The observer sees each attempt on the whole problem from its start.
func (a *Attempts) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	a.Solver, a.Notes = a.in.DefaultSolver(), nil
	c := &campaign{ctx: ctx, in: a.in, wrap: a.Wrap, problem: p, start: start, settings: s.Resolved(defaultIterations), first: method{name: a.Solver}}
	// Without a test nothing fails, and a mixture has its own restarts.
	if c.settings.Tol == 0 || p.Mixture != nil {
		return c.watched(c.first, c.first).Solve(ctx, p, start, s)
	}
	c.settings.Reuse = false
	c.run()
	switch {
	case ctx.Err() != nil && !c.best.Status.Success():
		c.best.Status = solvers.Cancelled
	case c.best.Status == solvers.IterationLimit && c.iterations < c.settings.MaxIter:
		// The limit was that attempt's own, and the first solver could not go on from there.
		c.best.Status = solvers.NoProgress
	}
	r := c.best.Result
	r.Iterations, r.Evaluations = c.iterations, c.evaluations
	a.Solver, a.Notes = cmp.Or(c.best.method.name, a.Solver), c.notes()
	return r, c.err
}

// method is a shipped solver with its parameters.
type method struct {
	name string
	// plain asks a Newton method for full steps, which need no decrease that rounding may hide.
	plain bool
}

func (m method) String() string {
	if m.plain {
		return m.name + " with mode=plain"
	}
	return m.name
}

func (m method) set() map[string]any {
	if m.plain {
		return map[string]any{"mode": "plain"}
	}
	return nil
}

func (m method) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	algorithm, err := registry.Solver(m.name)
	if err != nil {
		return solvers.Result{}, err
	}
	solver, err := algorithm.New(m.set())
	if err != nil {
		return solvers.Result{}, err
	}
	return solver.Solve(ctx, p, start, s)
}

// attempt is one solve. origin says where it started, unless that is the caller's start.
type attempt struct {
	solvers.Result
	method method
	origin string
}

// campaign is the attempts at one solve.
type campaign struct {
	ctx      context.Context
	in       *Instance
	problem  *solvers.Problem
	start    []float64
	settings solvers.Settings
	first    method
	wrap     func(solvers.Solver, string, map[string]any) solvers.Solver

	// opening is the first attempt, best the answer so far, and rival the best attempt that differs from it in success.
	opening, best, rival    attempt
	iterations, evaluations int
	// tried words each thing that was done after the opening.
	tried []string
	err   error
}

// patience is the iterations after which a method is taken to crawl. A quasi-Newton method
// needs about 5 for each link of a chain of unknowns, and lm about 800 on the hardest of NIST's fits.
func (c *campaign) patience() int { return 1000 + 10*len(c.start) }

func (c *campaign) run() {
	c.opening = c.solve(c.first, c.start, c.patience())
	c.best = c.opening
	switch p := c.problem; {
	case c.opening.Status.Success():
		if c.opening.Status == solvers.Converged && c.in.mayFitBetter(c.start, c.opening.Result) {
			c.scan()
		}
		return
	case p.NoMinimum != nil && p.NoMinimum():
		return
	case c.in.fit:
		// Another solver would only finish the same fit, which is seldom the best one.
		c.scan()
		c.stepAside()
		c.changeSolver()
	case c.in.Model != nil:
		c.stepAside()
		c.startFromZero()
		c.changeSolver()
	default:
		c.stepAside()
		c.changeSolver()
		c.startOver()
	}
	if c.best.Status == solvers.IterationLimit || c.opening.Status == solvers.IterationLimit && c.best.Obstacle == 0 {
		c.goOn(c.first, c.best.X, c.best.origin, c.settings.MaxIter, c.first.String()+" again")
	}
}

// stopped reports whether no further attempt can be made.
func (c *campaign) stopped() bool {
	return c.err != nil || c.ctx.Err() != nil || c.iterations >= c.settings.MaxIter
}

var errSpent = errors.New("the attempt has had its share of Hessian products")

// solve makes one attempt of at most the given iterations. Another solver than the first is rationed.
func (c *campaign) solve(m method, from []float64, iterations int) attempt {
	const least = 50_000_000 // unknowns times products, or well under a second
	solver := solvers.Solver(m)
	if m != c.first {
		// It may take as many products as the first had evaluations to go on: about four an iteration.
		solver = rationed{m, max(4*c.patience(), least/len(c.start))}
	}
	return attempt{Result: c.count(c.watched(solver, m), c.problem, from, iterations, c.settings), method: m}
}

func (c *campaign) watched(solver solvers.Solver, m method) solvers.Solver {
	if c.wrap == nil {
		return solver
	}
	return c.wrap(solver, m.name, m.set())
}

// count runs a solver, and adds its work to the campaign's.
func (c *campaign) count(solver solvers.Solver, p *solvers.Problem, from []float64, iterations int, s solvers.Settings) solvers.Result {
	s.MaxIter = min(iterations, c.settings.MaxIter-c.iterations)
	if observe := s.Observer; observe != nil && c.evaluations > 0 {
		s.Observer = func(at *solvers.Iterate) error {
			counted := *at
			counted.K, counted.Evaluations = at.K+c.iterations, at.Evaluations+c.evaluations
			return observe(&counted)
		}
	}
	r, err := solver.Solve(c.ctx, p, from, s)
	c.err, c.iterations, c.evaluations = err, c.iterations+r.Iterations, c.evaluations+r.Evaluations
	return r
}

// goOn makes a further attempt, unless one has succeeded.
func (c *campaign) goOn(m method, from []float64, origin string, iterations int, what string) {
	if c.best.Status.Success() || c.stopped() {
		return
	}
	a := c.solve(m, from, iterations)
	a.origin, c.tried = origin, append(c.tried, what)
	c.offer(a)
}

// rationed limits the Hessian products of a solver, whose iterations may hold any number of them.
type rationed struct {
	solvers.Solver
	products int
}

func (r rationed) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	p = p.Watched(solvers.Watcher{Calls: solvers.ProductCalls, After: func(solvers.Calls, []float64, []float64, float64) { r.products-- }})
	observe := s.Observer
	s.ValuesOnly = s.ValuesOnly || observe == nil
	s.Observer = func(at *solvers.Iterate) (err error) {
		if observe != nil {
			err = observe(at)
		}
		if err == nil && r.products < 0 {
			return errSpent
		}
		return err
	}
	result, err := r.Solver.Solve(ctx, p, start, s)
	if errors.Is(err, errSpent) {
		result.Status, err = solvers.IterationLimit, nil
	}
	return result, err
}

// offer makes a the answer if it is better.
func (c *campaign) offer(a attempt) {
	if a.X == nil || a.Status == solvers.Cancelled && c.best.Status.Success() {
		return
	}
	if c.beats(a, c.best) {
		a, c.best = c.best, a
	}
	if a.Status.Success() != c.best.Status.Success() && (c.rival.X == nil || c.rival.Status.Success() != a.Status.Success() || a.F < c.rival.F) {
		c.rival = a
	}
}

func (c *campaign) beats(a, b attempt) bool {
	switch good := a.Status.Success(); {
	case good && b.Status.Success() && c.in.aliased(b.X) && !c.in.aliased(a.X):
		return a.F <= b.F+c.slack(b.F)
	case good == b.Status.Success():
		// Of two that succeed alike the earlier is nearer the start. Of two that fail alike, one with an obstacle can say why.
		return a.F < b.F-c.slack(b.F) || !good && a.F <= b.F && (a.Obstacle != 0 || b.Obstacle == 0) || math.IsNaN(b.F)
	case good:
		return c.stands(a, b)
	}
	return !c.stands(b, a)
}

func (c *campaign) slack(f float64) float64 {
	return c.settings.Tol * math.Abs(min(f, math.MaxFloat64))
}

// stands reports whether a success is the answer, given an attempt that failed.
func (c *campaign) stands(success, failure attempt) bool {
	switch {
	case c.problem.Equation || !(success.F > failure.F+c.slack(failure.F)):
		return true
	case c.in.fit:
		// A worse fit is no answer. But the one that the user's start leads to gives way only to a far better one.
		return c.opening.Status.Success() && success.F < 2*failure.F
	}
	// Any other objective may fall without limit somewhere, as a mixture's likelihood does, and yet have the minimum that is wanted.
	// That is so too if the first attempt has only found it lower by changing a sign, as of a variance.
	return !(success.F > c.opening.F) || c.changesSign(c.opening.X) && !c.changesSign(success.X)
}

func (c *campaign) changesSign(x []float64) bool {
	return !slices.EqualFunc(x, c.start, func(v, first float64) bool { return v*first >= 0 })
}

func (c *campaign) notes() (notes []string) {
	if len(c.tried) == 0 {
		return nil
	}
	first, answer := c.opening, "the answer is from "
	how := fmt.Sprintf("ended as %s at f = %.6g after %d iterations", first.Status, first.F, first.Iterations)
	switch {
	case first.Status.Success():
		how = fmt.Sprintf("converged at f = %.6g, which might not be the best fit", first.F)
	case first.Status == solvers.IterationLimit:
		how = fmt.Sprintf("had reached only f = %.6g after %d iterations", first.F, first.Iterations)
	}
	if !c.best.Status.Success() {
		answer = "the lowest point is from "
	}
	answer += c.best.method.String()
	if c.best.origin != "" {
		answer += ", started at " + c.best.origin
	}
	notes = append(notes, fmt.Sprintf("%s %s, so optbench also tried %s; %s. The counts cover all of that; name a --solver to run one alone",
		first.method, how, strings.Join(slices.Compact(c.tried), ", then "), answer))
	if c.best.Status == solvers.Converged && c.problem.Penalty == nil && c.in.fitsPoorly(c.best.X) {
		notes = append(notes, "the residuals are large or follow a pattern, so the model may not suit the data, or a --start near what you expect may fit better")
	}
	switch r := c.rival; {
	case r.X == nil || r.Status.Success() == c.best.Status.Success() || c.problem.Equation:
	case r.Status.Success():
		notes = append(notes, fmt.Sprintf("there is a local minimum with the higher f = %.10g, at %s", r.F, listed(r.X)))
	case r.F < c.best.F-c.slack(r.F):
		notes = append(notes, fmt.Sprintf("f is as low as %.10g elsewhere, where an attempt ended as %s, at %s", r.F, r.Status, listed(r.X)))
	}
	return notes
}

// listed writes a point as --start takes it.
func listed(x []float64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.7g", x), "[]"), " ", ",")
}
