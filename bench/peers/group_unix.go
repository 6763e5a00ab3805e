//go:build unix

package peers

import (
	"os/exec"
	"syscall"
)

// isolate gives the peer a process group, so that kill also reaches a solver
// behind a wrapper script, which would otherwise spoil all later timings.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func kill(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
