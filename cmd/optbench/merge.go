package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/bench/results"
)

func newMergeCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "merge SHARD... [-o FILE]",
		Short:   "Join the shards of a run, unless one is missing, doubled or mismatched",
		Example: "  optbench merge shard-*.txt -o all.txt",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			shards := make([]*results.File, len(args))
			for i, path := range args {
				var err error
				if shards[i], err = results.ReadFile(path); err != nil {
					return err
				}
			}
			merged, err := results.Merge(shards)
			if err != nil {
				return err
			}
			write := func(w io.Writer) error {
				out := results.NewWriter(w)
				out.File(merged)
				return out.Err()
			}
			if output == "" {
				return write(cmd.OutOrStdout())
			}
			return writeOutput(output, resultsKind, results.Recognise, write)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the file to write (default: standard output)")
	return cmd
}
