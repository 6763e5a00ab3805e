package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/spec"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print a JSON Schema of spec files, for editors",
		Example: "  optbench schema > optbench.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), spec.Schema)
			return err
		},
	}
}
