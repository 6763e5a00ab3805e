package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/optbench/optbench/bench/peers"
)

// script is a program that answers each line with a line.
type script struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

func (t *track) startScript(text string) (*script, error) {
	return start(exec.CommandContext(t.ctx, peers.Python(), "-c", text))
}

func start(program *exec.Cmd) (*script, error) {
	program.Stderr = os.Stderr
	in, inErr := program.StdinPipe()
	out, outErr := program.StdoutPipe()
	return &script{program, in, bufio.NewReader(out)}, errors.Join(inErr, outErr, program.Start())
}

func (s *script) line() string {
	line, _ := s.out.ReadString('\n') // the next request reports a script that has ended
	return strings.TrimSpace(line)
}

func (s *script) ask(request string, answers ...any) error {
	_, err := io.WriteString(s.in, request+"\n")
	if err == nil {
		_, err = fmt.Fscanln(s.out, answers...)
	}
	return err
}

func (s *script) end() error { return errors.Join(s.in.Close(), s.process.Wait()) }
