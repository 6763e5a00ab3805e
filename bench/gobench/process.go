package gobench

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/optbench/optbench/bench/internal/host"
)

// program is a package's test program on one side.
type program struct {
	*side
	*goPackage
}

// execution is one run of a program.
type execution struct {
	output  string
	seconds float64
	// ended says why the process did not succeed, or is empty.
	ended string
}

// execute runs benchmarks, and no tests, in a new process.
func (p program) execute(ctx context.Context, cpu *int, processors int, selected string, length Length, more ...string) execution {
	limited, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, p.program, append([]string{
		"-test.run=^$", "-test.paniconexit0", "-test.benchmem",
		"-test.bench=" + selected, "-test.benchtime=" + length.String(), "-test.cpu=" + strconv.Itoa(processors),
	}, more...)...)
	output := &boundedOutput{overflow: cancel}
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.folder(p.goPackage), output, output
	if processors > 1 {
		cpu = nil
	}
	began := time.Now()
	err := host.RunOn(cpu, cmd)
	e := execution{output: output.text.String(), seconds: time.Since(began).Seconds()}
	switch {
	case output.text.Len() > outputLimit:
		e.ended = fmt.Sprintf("it printed more than %d MiB", outputLimit>>20)
	case err != nil && limited.Err() != nil:
		e.ended = fmt.Sprintf("it did not end within the time limit of %g s", p.Timeout.Seconds())
	case err != nil:
		e.ended = "its process ended with " + err.Error()
	}
	return e
}

const outputLimit = 256 << 20

type boundedOutput struct {
	text     bytes.Buffer
	overflow func()
}

func (b *boundedOutput) Write(text []byte) (int, error) {
	if b.text.Len() > outputLimit {
		b.overflow()
		return len(text), nil
	}
	return b.text.Write(text)
}

var (
	crashLine = regexp.MustCompile(`(?:panic|fatal error): .*`)
	logLine   = regexp.MustCompile(`(?m)^ +(\S+\.go:\d+: .*)`)
)

// failure words a failure from the part of the output that concerns it.
func (e execution) failure(part string) string {
	cause := e.ended
	logs := logLine.FindAllStringSubmatch(part, -1)
	if crash := crashLine.FindString(part); crash != "" {
		cause = crash
	} else if len(logs) > 0 && strings.Contains(e.output, "--- FAIL: ") {
		cause = logs[len(logs)-1][1]
	}
	if cause == "" {
		cause = "it gave no result"
	}
	return fmt.Sprintf("failed: %.200s", strings.TrimSpace(cause))
}
