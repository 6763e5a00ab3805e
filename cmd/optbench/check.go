package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/internal/junit"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/spec"
)

type checkFlags struct {
	solvers, sets, command []string
	trace, against, format string
	equivalent, loss       string
	mutate, interpret      bool
	asJSON                 bool
	seed                   uint64
	penalty                penaltyFlags
}

// finding is a report on a solver, or on a spec's mutants.
type finding interface {
	fmt.Stringer
	Verdict() conformance.Verdict
	JUnit() junit.Suite
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [-- COMMAND]",
		Short: "Hold solvers, or a trace or a program in any language, to their specs step by step",
		Long: "Check a solver's kernels, every step that it takes, its spec's properties, and its answers.\n" +
			"A COMMAND is an outside solver that speaks the peer protocol; \"optbench new --peer\" writes one.\n" +
			"The exit status is 0 for a pass, 1 for a failure, 2 for bad input and 3 for too little evidence.",
		Example: "  optbench check\n  optbench check --solver mine.yaml\n  optbench check --solver mine.yaml --against bfgs\n" +
			"  optbench check --solver bfgs --set h0=identity --trace run.jsonl\n  optbench check --solver mine.yaml --mutate\n" +
			"  optbench check --solver lbfgs -- python3 mine.py\n  optbench check --penalty mine.yaml\n  optbench check --loss mine.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return fmt.Errorf("%q needs a flag before it, such as --solver or --trace, or -- if it is a command", args[0])
			}
			if f.command = args; f.asJSON {
				f.format = "json"
			}
			if !slices.Contains([]string{"text", "json", "junit"}, f.format) {
				return fmt.Errorf("--format must be text, json or junit, not %q", f.format)
			}
			findings, err := f.check(cmd.Context())
			if err != nil {
				return withoutVerdict(cmd, err)
			}
			return printFindings(cmd.OutOrStdout(), f.format, findings)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.solvers, "solver", nil, "names or spec files (default: every shipped solver, or the one that a trace names)")
	flags.StringArrayVar(&f.sets, "set", nil, "a parameter, as NAME=VALUE; for a trace also l1=C, unpenalised=I,J, lower=A and upper=B")
	flags.StringVar(&f.trace, "trace", "", "check the iterates in this file, or in standard input for -")
	f.penalty.register(flags)
	flags.StringVar(&f.loss, "loss", "", "a loss to check, by name or YAML file")
	flags.StringVar(&f.against, "against", "", "hold the solver to this spec instead of its own")
	flags.BoolVar(&f.mutate, "mutate", false, "check that every small change to the spec's formulas is noticed")
	flags.StringVar(&f.equivalent, "equivalent", "", "for --mutate, a YAML file that says why some mutants must survive")
	flags.BoolVar(&f.interpret, "interpret", false, "run the formulas in the interpreter, and compile nothing")
	flags.Uint64Var(&f.seed, "seed", 0, "chooses the random problems")
	flags.StringVar(&f.format, "format", "text", "text, json or junit")
	flags.BoolVar(&f.asJSON, "json", false, "the same as --format json")
	cmd.MarkFlagsMutuallyExclusive("trace", "against", "mutate")
	cmd.MarkFlagsMutuallyExclusive("trace", "seed", "mutate")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	return cmd
}

func (f *checkFlags) check(ctx context.Context) (findings []finding, err error) {
	set, err := parseSet(f.sets)
	switch {
	case err != nil:
		return nil, err
	case f.trace != "" && len(f.solvers) > 1:
		return nil, errors.New("--trace needs one --solver, the spec to hold it to")
	case len(f.command) > 0 && (len(f.solvers) != 1 || f.trace != "" || f.against != "" || f.mutate || f.interpret):
		return nil, errors.New("a command needs one --solver, the spec to hold it to, and none of --trace, --against, --mutate and --interpret")
	case f.equivalent != "" && !f.mutate:
		return nil, errors.New("--equivalent needs --mutate")
	case f.loss != "":
		found, err := f.checkLoss(ctx)
		return []finding{found}, err
	case f.penalty.given() && f.trace == "":
		return f.checkNamedPenalty(ctx)
	case f.trace != "" && len(f.solvers) == 0:
		found, err := f.checkTrace(ctx, nil, set)
		return []finding{found}, err
	case f.solvers == nil && (f.against != "" || len(set) > 0):
		return nil, errors.New("--against and --set need a --solver")
	}
	names := f.solvers
	if names == nil {
		names = spec.SolverNames()
	}
	bar := newProgress(len(names))
	defer func() { _ = bar.Finish() }()
	for _, name := range names {
		s, err := spec.LoadSolver(name)
		switch {
		case err != nil && spec.IsLoss(name):
			return nil, fmt.Errorf("%s is a loss; check it with --loss", name)
		case err != nil && spec.IsPenalty(name):
			return nil, fmt.Errorf("%s is a penalty; check it with --penalty", name)
		case err != nil:
			return nil, err
		}
		bar.Describe(s.Name)
		var found finding
		switch {
		case f.trace != "":
			found, err = f.checkTrace(ctx, s, set)
		case len(f.command) > 0:
			found, err = f.checkCommand(ctx, s, set)
		case f.mutate:
			found, err = conformance.Mutate(ctx, s, conformance.MutateOptions{Set: set, Equivalent: f.equivalent, Progress: func(done, total int) {
				bar.Describe(fmt.Sprintf("%s: mutant %d of %d", s.Name, done, total))
			}})
			if unsound, ok := errors.AsType[*conformance.UnsoundError](err); ok {
				found, err = unsound.Report, nil
			}
		default:
			found, err = f.checkSolver(ctx, name, s, set)
		}
		if err != nil {
			return nil, err
		}
		findings = append(findings, found)
		_ = bar.Add(1)
	}
	if f.solvers == nil && !f.mutate && !f.interpret {
		findings = append(findings, conformance.CheckShared())
	}
	if f.solvers == nil && !f.mutate {
		return f.checkShippedPenalties(ctx, findings)
	}
	return findings, nil
}

// checkSolver interprets a spec that has no code yet, since a failure needs
// none, and compiles it only to check its kernels.
func (f *checkFlags) checkSolver(ctx context.Context, name string, s *spec.Solver, set map[string]any) (*conformance.Report, error) {
	subject, options := conformance.Subject{Spec: s, Formulas: s, Set: set}, conformance.Options{Seed: f.seed}
	var err error
	if f.against != "" {
		if subject.Spec, err = spec.LoadSolver(f.against); err != nil {
			return nil, err
		}
	}
	algorithm, err := registry.For(s)
	if err != nil {
		_, subject.Uncompilable = gen.Explain(s)
	}
	if err != nil || f.interpret {
		report, err := conformance.Check(ctx, subject, options)
		if err != nil || f.interpret || report.Verdict() != conformance.Pass {
			return report, err
		}
		if err := ensureCompiled(ctx, specs{solvers: f.solvers}); err != nil {
			return nil, fmt.Errorf("%s passes in the interpreter, where --interpret would leave it, but its kernels cannot be checked: %w", name, err)
		}
		return nil, fmt.Errorf("%s has no compiled code; run go generate ./gen", name)
	}
	subject.Build, subject.Kernels = algorithm.Build, algorithm.Kernels
	return conformance.Check(ctx, subject, options)
}

// checkTrace holds the trace to s or, if that is nil, to the spec that it names.
func (f *checkFlags) checkTrace(ctx context.Context, s *spec.Solver, set map[string]any) (*conformance.Report, error) {
	set, err := f.penalty.addTo(set)
	if err != nil {
		return nil, err
	}
	return readTrace(f.trace, func(file *os.File) (*conformance.Report, error) { return conformance.CheckTrace(ctx, file, s, set) })
}

// readTrace opens a trace, or standard input for -, and names it in the errors of read.
func readTrace[T any](path string, read func(*os.File) (T, error)) (found T, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return found, err
		}
		defer file.Close()
	}
	found, err = read(file)
	if _, ok := errors.AsType[*trace.Error](err); ok {
		err = fmt.Errorf("%s: %w", file.Name(), err)
	}
	return found, err
}

// withoutVerdict returns err, unless that is an interruption, which leaves the verdict undecided.
func withoutVerdict(cmd *cobra.Command, err error) error {
	if errors.Is(err, context.Canceled) {
		fmt.Fprintln(cmd.ErrOrStderr(), "optbench: interrupted before a verdict")
		return exitUndecided
	}
	return err
}

var exitStatuses = map[conformance.Verdict]error{conformance.Fail: exitNegative, conformance.Undecided: exitUndecided}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printFindings returns the exit status of the worst verdict as its error.
func printFindings(w io.Writer, format string, findings []finding) (err error) {
	verdict := conformance.Pass
	var suites []junit.Suite
	for _, found := range findings {
		if v := found.Verdict(); v == conformance.Fail || verdict == conformance.Pass {
			verdict = v
		}
		suites = append(suites, found.JUnit())
	}
	switch format {
	case "json":
		err = writeJSON(w, map[string]any{"verdict": verdict, "reports": findings})
	case "junit":
		err = junit.Write(w, suites...)
	default:
		for _, found := range findings {
			_, err = fmt.Fprint(w, found)
		}
	}
	return cmp.Or(err, exitStatuses[verdict])
}
