//go:build unix

package toolchain

import (
	"os"
	"syscall"
)

// Exec continues as program, with this process's arguments, environment and
// standard files. It returns only on failure.
func Exec(program string) error { return syscall.Exec(program, os.Args, os.Environ()) }
