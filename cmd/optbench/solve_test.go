//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"testing"
)

func TestInterruptedSolvePrintsItsPoint(t *testing.T) {
	// At this rate the solve would take for ever. Its trace shows that it has begun.
	cmd := exec.Command("optbench", "solve", "--problem", "rosenbrock", "--solver", "gd", "--set", "rate=1e-12",
		"--max-iter", "2000000000", "--json", "--trace", "/dev/stderr")
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	trace, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(trace).Scan()
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, trace)
	_ = cmd.Wait()
	var answer struct {
		Status string
		X      []float64
	}
	if err := json.Unmarshal(stdout.Bytes(), &answer); err != nil || answer.Status != "cancelled" || len(answer.X) != 2 || cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("exit status %d, with %s (%v)", cmd.ProcessState.ExitCode(), &stdout, err)
	}
}
