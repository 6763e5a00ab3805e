package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/spec"
)

// checkLoss serves --loss. Like checkSolver, it compiles only a spec that does not fail in the interpreter.
func (f *checkFlags) checkLoss(ctx context.Context) (finding, error) {
	if f.solvers != nil || f.sets != nil || f.against != "" || f.trace != "" || f.penalty.given() {
		return nil, errors.New("--loss is checked alone, so it takes no --solver, --set, --against, --trace or --penalty")
	}
	s, err := spec.LoadLoss(f.loss)
	if err != nil {
		return nil, err
	}
	report := conformance.CheckLoss(s, nil, f.seed)
	switch {
	case report.Verdict() == conformance.Fail:
		return report, nil
	case f.mutate:
		return conformance.MutateLoss(s, f.equivalent)
	case f.interpret:
		return report, nil
	}
	err = ensureCompiled(ctx, specs{losses: []string{f.loss}})
	if err != nil {
		return nil, fmt.Errorf("%s does not fail in the interpreter, where --interpret would leave it, but its kernels cannot be checked: %w", f.loss, err)
	}
	compiled, err := losses.For(s)
	if err != nil {
		return nil, err
	}
	return conformance.CheckLoss(s, compiled, f.seed), nil
}
