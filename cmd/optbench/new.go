package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/bench/peers"
	"github.com/optbench/optbench/spec"
)

func newNewCommand() *cobra.Command {
	var from, language string
	cmd := &cobra.Command{
		Use:     "new NAME [--from SOLVER | --peer LANGUAGE]",
		Short:   "Write NAME.yaml, a commented copy of a solver's spec to edit, or an adaptor for an outside solver",
		Example: "  optbench new mine --from bfgs\n  optbench new mine --peer python",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("peer") {
				return newPeer(cmd.OutOrStdout(), args[0], language)
			}
			path := args[0]
			if ext := filepath.Ext(path); ext != ".yaml" && ext != ".yml" {
				path += ".yaml"
			}
			text, err := spec.Flatten(from, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
			if err != nil {
				return err
			}
			if err := createFile(path, text); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Edit its formulas, and then:\n\n"+
				"  optbench check --solver %[1]s\n  optbench run --solver %[1]s,%[2]s\n  optbench explain %[1]s\n", path, from)
			return nil
		},
	}
	cmd.Flags().StringVar(&from, "from", "bfgs", "the solver to copy: a name or a spec file")
	cmd.Flags().StringVar(&language, "peer", "", "write an adaptor in python, c or go, and a suite that runs it")
	cmd.MarkFlagsMutuallyExclusive("from", "peer")
	return cmd
}

func newPeer(w io.Writer, name, language string) error {
	t, err := peers.NewTemplate(name, language)
	if err != nil {
		return err
	}
	if err := createFile(t.Suite, t.Files[t.Suite]); err != nil {
		return err
	}
	if err = os.MkdirAll(filepath.Dir(t.Source), 0o755); err == nil {
		err = createFile(t.Source, t.Files[t.Source])
	}
	if err != nil {
		return errors.Join(err, os.Remove(t.Suite))
	}
	fmt.Fprintf(w, "Wrote %s and %s. Put your solver in its function solve, and then:\n\n", t.Source, t.Suite)
	if t.Build != "" {
		fmt.Fprintf(w, "  %s\n", t.Build)
	}
	_, err = fmt.Fprintf(w, "  optbench check --solver lbfgs -- %s\n  optbench run --suite %s\n\n"+
		"As it stands, it passes with --solver gd --set search=backtracking.\n", t.Command, t.Suite)
	return err
}

// createFile writes a file that must not exist.
func createFile(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; remove it, or choose another name", path)
	} else if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
