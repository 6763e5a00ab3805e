package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/bench/peers"
)

func newPeersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "peers",
		Short: "Show which outside solvers are installed",
		Args:  cobra.NoArgs,
		RunE:  listPeers,
	}
	command.AddCommand(&cobra.Command{
		Use:   "install",
		Short: "Install the peers in C, C++ and R with apt, and those in Python from conda-forge",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			failure := peers.Install(cmd.Context(), cmd.ErrOrStderr())
			if err := listPeers(cmd, nil); err != nil || failure == nil {
				return err
			}
			return fmt.Errorf("not every peer could be installed: %w", failure)
		},
	})
	return command
}

func listPeers(cmd *cobra.Command, _ []string) error {
	out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, adaptor := range peers.Shipped {
		peer, _ := peers.Lookup(adaptor.Name, nil)
		info, err := peer.Describe(cmd.Context())
		if err != nil {
			info.Version = "absent: " + err.Error()
		}
		fmt.Fprintf(out, "%s\t%s\t%s\n", adaptor.Name, adaptor.Doc, info.Version)
	}
	return out.Flush()
}
