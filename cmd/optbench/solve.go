package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/internal/impatient"
	"github.com/optbench/optbench/internal/sif"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/problem"
)

// solveCommand holds the flags of "optbench solve".
type solveCommand struct {
	request                 problems.Request
	settings                solvers.Settings
	solver, start, trace    string
	lower, upper, groups    string
	plot                    string
	set                     []string
	target, spread, optimum float64
	starts                  int
	json                    bool
	traces                  trace.Attempts
}

func newSolveCommand() *cobra.Command {
	c := &solveCommand{settings: solvers.Defaults()}
	cmd := &cobra.Command{
		Use:   "solve (--problem P | --data FILE --loss L | --data FILE --components K)",
		Short: "Solve one problem: a formula, a linear model of a data file, or a mixture",
		Example: "  optbench solve --problem rosenbrock --solver bfgs\n" +
			"  optbench solve --data a9a --loss logistic --l1 1 --json\n" +
			"  optbench solve --data faithful.csv --components 2",
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	f, r, s := cmd.Flags(), &c.request, &c.settings
	f.SortFlags = false
	f.StringVar(&r.Problem, "problem", "", "a formula problem: a name from optbench list, or a YAML or SIF file")
	f.StringToStringVar(&r.Params, "param", nil, "a parameter of the penalty or the SIF file, as `NAME=VALUE`; may be repeated")
	f.IntVar(&r.Size, "size", 0, "the number of unknowns, for a problem that has many sizes")
	f.StringVar(&r.Data, "data", "", "a LIBSVM file or a table, such as CSV; it may be compressed")
	f.StringVar(&r.Loss, "loss", "", "squares, logistic, multinomial, poisson, huber, log-cosh, or a YAML file")
	f.Float64Var(&r.L1, "l1", 0, "the weight of Σ|xᵢ|")
	f.Float64Var(&r.L2, "l2", 0, "the weight of Σxᵢ²")
	f.IntVar(&r.Path, "path", 0, "solve for `N` weights of the L1 term, falling from λmax to --l1")
	f.StringVar(&c.plot, "plot", "", "draw the path's coefficients in this `FILE`: .svg, .pdf or .png")
	f.StringVar(&r.Penalty, "penalty", "", "group-lasso, mcp, simplex, l1-ball, or a YAML file")
	f.StringVar(&c.groups, "groups", "", "the penalty's groups: a number for each unknown but the intercept, written like --start")
	f.BoolVar(&r.Intercept, "intercept", false, "add an unpenalised intercept, as the last unknown")
	f.StringVar(&r.Response, "response", "", "the table's column to predict, by name or number (default the last)")
	f.StringSliceVar(&r.Columns, "columns", nil, "the predictors, or a mixture's columns: a `LIST` of names, numbers and ranges such as 2-5")
	f.StringSliceVar(&r.Drop, "drop", nil, "a `LIST` of columns to leave out")
	f.StringSliceVar(&r.Categories, "categories", nil, "a `LIST` of columns of codes, to be read as categories as columns of text are")
	f.StringVar(&r.Weights, "weights", "", "the `COLUMN` whose numbers multiply each row's loss")
	f.StringVar(&r.Offset, "offset", "", "the `COLUMN` whose numbers are added to each row's score")
	f.IntVar(&r.Components, "components", 0, "fit a mixture of this many components")
	f.StringVar(&c.lower, "lower", "", "lower bounds, written like --start; -inf is none")
	f.StringVar(&c.upper, "upper", "", "upper bounds, likewise")
	f.StringVar(&c.solver, "solver", "", "a solver's name or spec file, which runs alone (default the best for the problem, and others if it fails)")
	f.StringArrayVar(&c.set, "set", nil, "a parameter of the solver, as `NAME=VALUE`; may be repeated")
	f.Float64Var(&s.Tol, "tol", s.Tol, "the tolerance of the convergence test; 0 turns it off")
	f.IntVar(&s.MaxIter, "max-iter", 0, "the most iterations (default 100000, and fewer passes for a rows or coordinates solver)")
	f.Float64Var(&c.target, "target", 0, "stop as soon as the objective is at most this")
	f.Float64Var(&c.optimum, "optimum", 0, "the least objective, for a spec that reads it")
	f.StringVar(&c.start, "start", "", "the start: numbers with commas between, one number for all, or a file that --json wrote")
	f.IntVar(&c.starts, "starts", 0, "solve from this many seeded starts, and list the distinct minima")
	f.Float64Var(&c.spread, "spread", 5, "how far --starts strays from the start, in units of max(1, |xᵢ|)")
	f.Uint64Var(&s.Seed, "seed", s.Seed, "the seed of every random choice")
	f.IntVar(&s.Threads, "threads", s.Threads, "the most threads; the answer does not depend on it")
	f.StringVar(&c.trace, "trace", "", "write each iterate to this `FILE`, for optbench check --trace; with -, to standard output, and the answer to standard error")
	f.BoolVar(&c.json, "json", false, "print one JSON object")
	return cmd
}

// settle checks the flags against each other, and completes the settings.
func (c *solveCommand) settle(given func(flag string) bool) error {
	switch s := c.settings; {
	case !(s.Tol >= 0) || math.IsInf(s.Tol, 0):
		return errors.New("--tol must be finite and at least 0")
	case math.IsNaN(c.optimum) || math.IsInf(c.optimum, 0):
		return errors.New("--optimum must be finite")
	case s.MaxIter < 0:
		return errors.New("--max-iter must be at least 0")
	case s.Threads < 1:
		return errors.New("--threads must be at least 1")
	case given("starts") && c.starts < 1, given("size") && c.request.Size < 1, given("components") && c.request.Components < 1:
		return errors.New("--starts, --size and --components must be at least 1")
	case given("spread") && (c.starts == 0 || !(c.spread > 0) || math.IsInf(c.spread, 0)):
		return errors.New("--spread goes with --starts, and must be finite and above 0")
	case c.starts > 0 && c.trace != "":
		return errors.New("a trace records one solve, so --trace cannot go with --starts")
	case c.starts > 0 && c.start != "" && c.request.Components > 0:
		return errors.New("a mixture's starts come from the seed, so --start cannot go with --starts")
	}
	if err := c.settlePath(given); err != nil {
		return err
	}
	if given("columns") && len(c.request.Columns) == 0 {
		return errors.New("--columns needs at least one column")
	}
	if !given("max-iter") {
		c.settings.MaxIter = solvers.Defaults().MaxIter
	}
	if given("target") {
		c.settings.Target = &c.target
	}
	c.request.Tables = map[string]*data.Set{}
	for _, side := range []struct {
		flag, text string
		bounds     *[]float64
	}{{"lower", c.lower, (*[]float64)(&c.request.Lower)}, {"upper", c.upper, (*[]float64)(&c.request.Upper)}, {"groups", c.groups, &c.request.Groups}} {
		if given(side.flag) {
			p := &startPoint{layout: layout{&problems.Instance{}}, infinite: side.flag != "groups"}
			if err := p.parse(side.text); err != nil {
				return fmt.Errorf("--%s: %w", side.flag, err)
			}
			*side.bounds, c.request.Tables[side.flag] = p.given, p.table
		}
	}
	c.request.Threads = c.settings.Threads
	return c.request.Validate()
}

func (c *solveCommand) run(cmd *cobra.Command, _ []string) error {
	// The collector waits for the heap to double, so untouched ballast spares a small solve its first few runs.
	defer runtime.KeepAlive(make([]byte, 16<<20))
	ctx := cmd.Context()
	if err := c.settle(cmd.Flags().Changed); err != nil {
		return err
	}
	// A misspelt name may pass for a column, and should not wait for a build.
	open, formula := problems.Open, c.request.Problem
	if conformance.IsProblemName(formula) {
		open, formula = openChecked, ""
	}
	if c.request.Data == "" && spec.IsPath(formula) && !sif.IsPath(formula) {
		if s, err := problem.Load(formula); err == nil && s.HasData && s.Data == "" {
			return s.LacksData()
		}
	}
	named := specs{solvers: []string{c.solver}, problems: []string{formula}, losses: []string{c.request.Loss}, penalties: []string{c.request.Penalty}}
	if err := ensureCompiled(ctx, named); err != nil {
		return err
	}
	// A misspelt solver or parameter should not wait for a long read.
	if c.solver != "" {
		if _, _, err := c.newSolver(ctx); err != nil {
			return err
		}
	}
	if err := c.request.ValidatePenalty(); err != nil {
		return err
	}
	began := time.Now()
	var in *problems.Instance
	if finished, err := impatient.UnlessCancelled(ctx, 0, func() (err error) {
		in, err = open(c.request)
		return err
	}); !finished {
		return exitNegative
	} else if err != nil {
		return err
	}
	if cmd.Flags().Changed("optimum") {
		in.Problem.Optimum = &c.optimum
	}
	// Parameters and a survey each belong to one solver.
	alone := c.solver != "" || len(c.set) > 0 || c.starts > 0 || in.Problem.Mixture != nil
	c.solver = cmp.Or(c.solver, in.DefaultSolver())
	algorithm, solver, err := c.newSolver(ctx)
	if err != nil {
		return err
	}
	if algorithm.Optimum && in.Problem.Optimum == nil {
		return fmt.Errorf("%s reads the optimum, which is not known for %s; give it with --optimum, or use %s", algorithm.Name, in.Name, in.DefaultSolver())
	}
	if err := in.Refuse(algorithm); err != nil {
		return err
	}
	start, err := parseStart(c.start, layout{in})
	if err != nil {
		return fmt.Errorf("--start: %w", err)
	}
	if err := c.afford(in, algorithm, start); err != nil {
		return err
	}
	attempts, running := in.Attempts(), solver
	if c.trace != "" {
		attempts.Wrap = c.traces.Wrap
	}
	if !alone {
		running = attempts
	} else if c.trace != "" {
		set, _ := parseSet(c.set) // newSolver has accepted it.
		running = c.traces.Wrap(solver, c.solver, set)
	}
	out := cmd.OutOrStdout()
	if c.trace == "-" {
		c.traces.To, out = out, cmd.ErrOrStderr()
	}
	a, watched := &answer{instance: in, solver: algorithm.Name, untested: c.settings.Tol == 0}, &impatient.Solver{Solver: running}
	if err := c.solve(ctx, watched.Whole(), start, a); errors.Is(err, impatient.ErrNoPoint) {
		fmt.Fprintln(cmd.ErrOrStderr(), "optbench:", err)
		return exitNegative
	} else if err != nil {
		return in.Explain(err)
	}
	windDown()
	if !watched.Abandoned {
		a.solver, a.persisted = cmp.Or(attempts.Solver, a.solver), attempts.Notes != nil
		in.Notes = append(in.Notes, attempts.Notes...)
	}
	a.seconds = (time.Since(began) - in.Reading).Seconds()
	if !watched.Abandoned {
		a.findErrors()
	}
	a.noteSeparation()
	in.Notes = slices.Concat(in.Notes, a.boundNotes(start, c.start != ""), a.penaltyNotes(start, c.start != ""),
		a.undeterminedNotes(), remarks(c.solver, a.Result), c.traceNotes())
	if !watched.Abandoned {
		if err := a.describeMixture(solver); err != nil {
			return err
		}
	}
	if err := a.describePenalty(c.request.Penalty); err != nil {
		return err
	}

	if err := cmp.Or(a.print(out, c.json), a.plotPath(c.plot)); err != nil || a.Status.Success() {
		return err
	}
	return exitNegative
}

// openChecked opens a problem that a report of optbench check names.
func openChecked(r problems.Request) (*problems.Instance, error) {
	if r.Size > 0 || r.Data != "" || r.L1 > 0 || r.Penalty != "" || r.Lower != nil || r.Upper != nil {
		return nil, errors.New("a problem of optbench check takes no --size, --data, --l1, --penalty, --lower or --upper; its name holds all that")
	}
	p, start, err := conformance.Problem(r.Problem)
	return &problems.Instance{Name: r.Problem, Problem: p, Start: start}, err
}

func (c *solveCommand) newSolver(ctx context.Context) (*solvers.Algorithm, solvers.Solver, error) {
	set, err := parseSet(c.set)
	if err != nil {
		return nil, nil, err
	}
	algorithm, err := findSolver(ctx, c.solver)
	if err != nil {
		return nil, nil, err
	}
	solver, err := algorithm.New(set)
	return algorithm, solver, err
}

func (c *solveCommand) solve(ctx context.Context, solver solvers.Solver, start []float64, a *answer) (err error) {
	in, settings := a.instance, c.settings
	if in.Path != nil {
		return a.solvePath(ctx, solver, settings)
	}
	show, erase := watchIterates()
	defer erase()
	settings.Observer, settings.ValuesOnly = show, true
	switch {
	case c.starts > 0:
		if a.survey, err = in.Survey(ctx, solver, start, c.spread, c.starts, settings); err == nil {
			a.Result = a.survey.Best
		}
		return err
	case c.trace == "":
		a.Result, err = solver.Solve(ctx, in.Problem, start, settings)
		return err
	}
	traced := func(w io.Writer) error {
		c.traces.To = w
		a.Result, err = solver.Solve(ctx, in.Problem, start, settings)
		return errors.Join(err, c.traces.Close())
	}
	if c.trace == "-" {
		return traced(c.traces.To)
	}
	isTrace := func(head []byte) bool { return bytes.HasPrefix(head, []byte(`{"x":[`)) }
	return writeOutput(c.trace, "a trace", isTrace, traced)
}

// traceNotes gives the command that checks the trace, if one was written to a file.
func (c *solveCommand) traceNotes() []string {
	first := c.traces.First()
	if first == nil || c.trace == "-" {
		return nil
	}
	command := "optbench check --solver " + shellWord(first.Solver)
	for _, name := range slices.Sorted(maps.Keys(first.Set)) {
		command += " --set " + shellWord(fmt.Sprint(name, "=", first.Set[name]))
	}
	return []string{"to check the trace, run: " + command + " --trace " + shellWord(c.trace)}
}

// shellWord quotes text that a shell would not take as one plain word.
func shellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./=+,:", r)
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// watchIterates returns an observer that shows progress, which is nil unless
// there is a terminal to show it on, and a function that erases it.
func watchIterates() (show func(*solvers.Iterate) error, erase func()) {
	if !showsProgress() {
		return nil, func() {}
	}
	bar, shown := newProgress(-1), time.Now()
	return func(it *solvers.Iterate) error {
		if time.Since(shown) >= progressInterval {
			shown = time.Now()
			bar.Describe(fmt.Sprintf("iteration %d, f = %.10g", it.K, it.F))
		}
		return nil
	}, func() { _ = bar.Finish() }
}
