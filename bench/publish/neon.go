package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// neon counts the instructions in an iteration on arm64, with and without the assembly.
func (t *track) neon() error {
	for by, tags := range map[string]string{ours: "", "portable": "purego"} {
		build := exec.CommandContext(t.ctx, "go", "build", "-tags="+tags, "-o", filepath.Join(t.scratch, "iterate-"+by), "./bench/publish/iterate")
		build.Env = append(build.Environ(), "GOARCH=arm64")
		if _, err := run(build); err != nil {
			return err
		}
	}
	for _, c := range []struct {
		solver      string
		n, from, to int
	}{
		{"lbfgs", 100, memory + 1, memory + 5}, {"lbfgs", 1000, memory + 1, memory + 5},
		{"bfgs", 100, 3, 7}, {"bfgs", 300, 3, 7}, {"em", 8, 0, 1}, {"em", 24, 0, 1},
	} {
		for _, by := range []string{ours, "portable"} {
			count, err := t.instructions(filepath.Join(t.scratch, "iterate-"+by),
				"-solver", c.solver, fmt.Sprint("-n=", c.n), fmt.Sprint("-from=", c.from), fmt.Sprint("-to=", c.to))
			if err != nil {
				return err
			}
			t.record("NEON", fmt.Sprint(c.solver, "-", c.n), by, float64(count)/float64(c.to-c.from), instructions)
			fmt.Fprintf(os.Stderr, "  NEON, %s, %d, %s: %d\n", c.solver, c.n, by, count/(c.to-c.from))
		}
	}
	return nil
}

const instructions = "instructions/op"

// isWork leaves out the objective, and Go's scheduler, whose share depends on the clock.
func isWork(line []byte) bool {
	_, function, _ := bytes.Cut(line, []byte("] "))
	in := func(prefix string) bool { return bytes.HasPrefix(function, []byte(prefix)) }
	return in("github.com/") || in("math.") || in("slices.") || in("runtime.mem")
}

// instructions counts those that a program's first thread runs between its two calls of main.mark.
// The emulator logs each one, with the name of its function.
func (t *track) instructions(command ...string) (count int, err error) {
	emulator := exec.CommandContext(t.ctx, "qemu-aarch64", append([]string{"-d", "exec,nochain", "-D", "/dev/stdout"}, command...)...)
	// The emulator renamed its setting in version 8.1.
	emulator.Env = append(emulator.Environ(), "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1")
	emulator.Stderr = os.Stderr
	log, err := emulator.StdoutPipe()
	if err = errors.Join(err, emulator.Start()); err != nil {
		return 0, err
	}
	marks, lines := 0, bufio.NewScanner(log)
	for lines.Scan() {
		switch line := lines.Bytes(); {
		case bytes.HasSuffix(line, []byte(" main.mark")):
			marks++
		case marks == 1 && bytes.HasPrefix(line, []byte("Trace 0:")) && isWork(line):
			count++
		}
	}
	if marks != 2 {
		err = fmt.Errorf("%s made %d marks, and not 2", emulator, marks)
	}
	return count, errors.Join(err, lines.Err(), emulator.Wait())
}
