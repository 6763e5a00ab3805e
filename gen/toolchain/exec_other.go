//go:build !unix

package toolchain

import (
	"os"
	"os/exec"
)

// Exec continues as program, with this process's arguments, environment and
// standard files. It returns only on failure.
func Exec(program string) error {
	cmd := exec.Command(program, os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}
