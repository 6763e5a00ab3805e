package conformance

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/conformance/internal/mutants"
	"github.com/optbench/optbench/conformance/junit"
	"github.com/optbench/optbench/spec"
)

// Mutation is the fate of each mechanical mutant of a spec.
type Mutation struct {
	Spec    string   `json:"spec"`
	Mutants []Mutant `json:"mutants"`
}

// Mutant is one change to a spec's formulas.
type Mutant struct {
	// Formula is the statement as the spec has it, and Becomes its changed form.
	Formula Formula `json:"formula"`
	Becomes string  `json:"becomes"`
	// Rejection is how the steps layer told it from the spec, if it did.
	Rejection string `json:"rejection,omitempty"`
	// Equivalent is the reason why it computes the same points, if it does.
	Equivalent string `json:"equivalent,omitempty"`
	// CaughtAlone names the property or problem that it fails when it is itself
	// taken as the spec, as it would be if the mistake were the author's.
	CaughtAlone string `json:"caught_alone,omitempty"`
}

func (m Mutant) survived() bool { return m.Rejection == "" && m.Equivalent == "" }

// MutateOptions tune Mutate. Each may be left out.
type MutateOptions struct {
	Set map[string]any
	// Equivalent is the path of a file that says why some mutants must survive.
	Equivalent string
	Progress   func(done, total int)
}

// Mutate runs each mutant of s in the interpreter, and judges the points that it
// evaluates against s, which must itself pass.
func Mutate(ctx context.Context, s *spec.Solver, options MutateOptions) (*Mutation, error) {
	arguments, err := mutants.Arguments(s, options.Equivalent)
	if err != nil {
		return nil, err
	}
	set, progress := options.Set, options.Progress
	report, err := Check(ctx, Subject{Spec: s, Formulas: s, Set: set}, Options{})
	if err != nil {
		return nil, err
	}
	if report.Verdict() != Pass {
		return nil, &UnsoundError{report}
	}
	all := mutants.All(s)
	mutation := &Mutation{Spec: s.Name, Mutants: make([]Mutant, len(all))}
	var group errgroup.Group
	var counting sync.Mutex
	group.SetLimit(runtime.GOMAXPROCS(0))
	done := 0
	for i, m := range all {
		group.Go(func() (err error) {
			fate := &mutation.Mutants[i]
			if *fate, err = judgeMutant(ctx, s, set, m, arguments); err == nil && fate.Equivalent == "" {
				fate.CaughtAlone, err = firstFault(ctx, Subject{Spec: m.Spec, Formulas: m.Spec, Set: set}, 0, Properties, Problems)
			}
			counting.Lock()
			defer counting.Unlock()
			if done++; progress != nil {
				progress(done, len(all))
			}
			return err
		})
	}
	return mutation, group.Wait()
}

// UnsoundError says that a spec cannot be mutated, because it does not pass as it stands.
type UnsoundError struct{ Report *Report }

func (e *UnsoundError) Error() string { return e.Report.String() }

// rounds is the number of seeds that a mutant must outlast to survive.
const rounds = 16

// judgeMutant runs even a mutant that is said to be equivalent, so that a wrong argument shows.
func judgeMutant(ctx context.Context, s *spec.Solver, set map[string]any, m mutants.Mutant, arguments map[string]string) (fate Mutant, err error) {
	fate = Mutant{Formula: *cite(m.Was, m.Was.Pos), Becomes: m.String()}
	fate.Formula.Text = mutants.Heading(m.Was)
	if m.FoldsAway() {
		fate.Equivalent = "the pinned parameters fold the change away"
		return fate, nil
	}
	for seed := uint64(0); seed < rounds && fate.survived() && err == nil; seed++ {
		if fate.Rejection, err = firstFault(ctx, Subject{Spec: s, Formulas: m.Spec, Set: set}, seed, Steps); fate.Rejection == "" {
			fate.Equivalent = arguments[fate.Becomes]
		}
	}
	return fate, err
}

// firstFault checks some layers as far as their first failure, and describes it.
func firstFault(ctx context.Context, subject Subject, seed uint64, layers ...Layer) (string, error) {
	c, err := newChecking(subject, Options{Seed: seed})
	if err != nil {
		return "", err
	}
	c.layers, c.hasty = layers, true
	if err := errors.Join(ctx.Err(), c.run(ctx)); err != nil {
		return "", err
	}
	if r := c.report.FirstFailure(); r != nil {
		return fmt.Sprintf("%s: %s: %s", r.Layer, r.Name, r.Failure.Summary()), nil
	}
	return "", nil
}

// Verdict is Fail if a mutant survived.
func (m *Mutation) Verdict() Verdict {
	if m.those(Mutant.survived) != nil {
		return Fail
	}
	return Pass
}

func (m *Mutation) those(chosen func(Mutant) bool) (found []Mutant) {
	for _, mutant := range m.Mutants {
		if chosen(mutant) {
			found = append(found, mutant)
		}
	}
	return found
}

// String gives the counts, and lists the mutants that tell an author something.
func (m *Mutation) String() string {
	survivors := m.those(Mutant.survived)
	equivalent := m.those(func(m Mutant) bool { return m.Equivalent != "" })
	missed := m.those(func(m Mutant) bool { return m.Equivalent == "" && m.CaughtAlone == "" })
	distinct := len(m.Mutants) - len(equivalent)
	var b strings.Builder
	fmt.Fprintf(&b, "%s  %s: %d mutants, %d rejected by their steps, %d equivalent, %d survived\n", strings.ToUpper(string(m.Verdict())),
		m.Spec, len(m.Mutants), distinct-len(survivors), len(equivalent), len(survivors))
	fmt.Fprintf(&b, "  the properties and problems alone catch %d of %d\n", distinct-len(missed), distinct)
	list := func(title string, mutants []Mutant) {
		if mutants != nil {
			fmt.Fprintf(&b, "\n  %s:\n", title)
		}
		for i, mutant := range mutants {
			if i == 0 || mutant.Formula != mutants[i-1].Formula {
				fmt.Fprintf(&b, "    %s\n", mutant.Formula)
			}
			fmt.Fprintf(&b, "      -> %s\n", strings.TrimSuffix(mutant.Becomes+"  # "+mutant.Equivalent, "  # "))
		}
	}
	list("survived", survivors)
	list("equivalent", equivalent)
	list("mistakes in the spec that no property or problem would catch", missed)
	return b.String()
}

// JUnit returns one case for each mutant.
func (m *Mutation) JUnit() junit.Suite {
	suite := junit.Suite{Name: m.Spec + " mutants"}
	for _, mutant := range m.Mutants {
		c := junit.Case{Class: m.Spec + ".mutants", Name: fmt.Sprintf("%s -> %s", mutant.Formula, mutant.Becomes)}
		if mutant.survived() {
			c.Failure = &junit.Message{Summary: "the mutant survived"}
		} else if mutant.Equivalent != "" {
			c.Skipped = &junit.Message{Summary: "equivalent: " + mutant.Equivalent}
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite
}
