package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/spec"
)

func newNewCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:     "new NAME --from SOLVER",
		Short:   "Write NAME.yaml, a commented copy of a solver's spec to edit",
		Example: "  optbench new mine --from bfgs",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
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
	return cmd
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
