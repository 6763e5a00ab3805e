package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench/internal/host"
)

// BuildError says that one side of a comparison does not build.
type BuildError struct {
	Side string
	// Err holds the compiler's message.
	Err error
}

func (e *BuildError) Error() string { return fmt.Sprintf("%s does not build:\n%v", e.Side, e.Err) }

func (e *BuildError) Unwrap() error { return e.Err }

// Summary returns the line of the message that is likeliest to say what is wrong.
func (e *BuildError) Summary() string {
	lines := strings.Split(e.Err.Error(), "\n")
	i := slices.IndexFunc(lines, sourcePlace.MatchString)
	return fmt.Sprintf("%.200s", lines[max(i, 0)])
}

var sourcePlace = regexp.MustCompile(`\S:\d+:`)

// Built returns the declared peers that s runs and that have a build command.
func (s *Suite) Built() (built []Peer) {
	for _, c := range s.choices() {
		c.Solver = cmp.Or(c.Solver, c.Name)
		if p := s.declared(c); p != nil && len(p.Build) > 0 && !slices.ContainsFunc(built, func(q Peer) bool { return q.Name == p.Name }) {
			built = append(built, *p)
		}
	}
	return built
}

// BuildPeers runs the build commands of the peers that s runs, each once in a
// folder. If one fails, the error is a *BuildError for the side of that name.
func (s *Suite) BuildPeers(ctx context.Context, side string) error {
	built := s.Built()
	for i, p := range built {
		if slices.ContainsFunc(built[:i], func(q Peer) bool { return q.Dir == p.Dir && slices.Equal(q.Build, p.Build) }) {
			continue
		}
		output := new(lastWords)
		cmd := exec.CommandContext(ctx, p.Build[0], p.Build[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = p.Dir, output, output
		if err := host.Run(cmd); err != nil {
			err = errors.New(strings.TrimSpace(fmt.Sprintf("the build of the peer %s failed: %v\n%s", p.Name, err, bytes.TrimSpace(*output))))
			return cmp.Or[error](ctx.Err(), &BuildError{Side: side, Err: err})
		}
	}
	return nil
}
