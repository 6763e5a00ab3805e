package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/internal/explain"
	"github.com/optbench/optbench/spec"
)

func newExplainCommand() *cobra.Command {
	var latex bool
	cmd := &cobra.Command{
		Use:     "explain (SOLVER | PENALTY | LOSS)",
		Short:   "Show a solver's formulas, their compiled form, and the cost of an iteration; or the formulas of a penalty or a loss",
		Example: "  optbench explain bfgs\n  optbench explain mine.yaml --latex > mine.tex",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := explainSpec(args[0], latex)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
	cmd.Flags().BoolVar(&latex, "latex", false, "print the formulas alone, as a LaTeX document")
	return cmd
}

func explainSpec(nameOrPath string, latex bool) (string, error) {
	if spec.IsPenalty(nameOrPath) {
		p, err := spec.LoadPenalty(nameOrPath)
		switch {
		case err != nil:
			return "", err
		case latex:
			return explain.PenaltyLaTeX(p), nil
		}
		return explain.PenaltyText(p), nil
	}
	if spec.IsLoss(nameOrPath) {
		l, err := spec.LoadLoss(nameOrPath)
		switch {
		case err != nil:
			return "", err
		case latex:
			return explain.LossLaTeX(l), nil
		}
		return explain.LossText(l), nil
	}
	s, err := spec.LoadSolver(nameOrPath)
	switch {
	case err != nil:
		return "", err
	case latex:
		return explain.LaTeX(s), nil
	}
	return explain.Text(s)
}
