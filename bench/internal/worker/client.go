package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"time"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/bench/suites"
	"github.com/optbench/optbench/internal/host"
)

const (
	// grace is how long a worker has to obey, beyond what it was allowed.
	grace = 2 * time.Second
	// SetupLimit bounds, in seconds, compiling specs, a check, or opening a problem.
	SetupLimit = 3600
)

// Client is the run's side of the protocol. It starts a server when one is
// needed, and after a crash or a hang starts another on the same problem.
type Client struct {
	lab     *Catalogue
	command []string
	// opening is the request that opens the current problem.
	opening *Request

	in      io.WriteCloser
	replies chan Reply
	wait    func() string
	opened  bool
	edition int
}

// NewClient returns the client of a command that calls Serve. With no command, the server is in this process.
func NewClient(lab *Catalogue, command []string) *Client { return &Client{lab: lab, command: command} }

// Another returns a client with a server of its own.
func (w *Client) Another() *Client { return NewClient(w.lab, w.command) }

// Opening identifies the current problem, for Reopen.
func (w *Client) Opening() *Request { return w.opening }

// Reopen makes an earlier problem the current one.
func (w *Client) Reopen(opening *Request) {
	w.opening, w.opened = opening, w.opened && opening == w.opening
}

// Open makes a problem the current one.
func (w *Client) Open(ctx context.Context, r Request) (Reply, error) {
	a, err := w.Exchange(ctx, r, SetupLimit)
	r.Known = a.Problem
	w.opening, w.opened = &r, err == nil
	return a, err
}

// Ask makes a request about the current problem.
func (w *Client) Ask(ctx context.Context, r Request, seconds float64) (Reply, error) {
	if !w.opened {
		if _, err := w.Exchange(ctx, *w.opening, SetupLimit); err != nil {
			return Reply{}, err
		}
		w.opened = true
	}
	return w.Exchange(ctx, r, seconds)
}

// Exchange makes a request, and waits so many seconds for its reply.
func (w *Client) Exchange(ctx context.Context, r Request, seconds float64) (Reply, error) {
	if err := w.Start(ctx); err != nil {
		return Reply{}, err
	}
	_ = json.NewEncoder(w.in).Encode(r) // If the worker has gone, receive says why.
	return w.receive(ctx, seconds)
}

func (w *Client) receive(ctx context.Context, seconds float64) (Reply, error) {
	for {
		select {
		case <-ctx.Done():
			w.Stop()
			return Reply{}, ctx.Err()
		case <-time.After(duration(seconds) + grace):
			w.Stop()
			return Reply{}, fmt.Errorf("hung: no answer within the time limit of %g s", seconds)
		case a, alive := <-w.replies:
			switch {
			case !alive:
				return a, errors.New(w.Stop())
			case a.Wait > 0:
				seconds = a.Wait
				continue
			case a.Spoilt:
				w.Stop()
			}
			if a.Error != "" {
				return a, errors.New(a.Error)
			}
			return a, nil
		}
	}
}

// Start does nothing if the server is running.
func (w *Client) Start(ctx context.Context) error {
	if w.in != nil {
		return nil
	}
	out, err := w.launch()
	if err != nil {
		return err
	}
	replies := make(chan Reply)
	w.replies = replies
	go func() {
		defer close(replies)
		for decoder := json.NewDecoder(out); ; {
			var a Reply
			if decoder.Decode(&a) != nil {
				return
			}
			replies <- a
		}
	}()
	hello, err := w.receive(ctx, SetupLimit)
	if err == nil && hello.Protocol != protocol {
		w.Stop()
		err = fmt.Errorf("the worker speaks protocol %d, and this optbench speaks %d", hello.Protocol, protocol)
	}
	w.edition = max(w.edition, hello.Edition)
	return err
}

// Lacks names what an entry needs that the started worker is too old for, or returns "".
func (w *Client) Lacks(e *suites.Entry) string {
	switch r := e.Request; {
	case w.edition < 3 && r.Path > 0:
		return "a path"
	case w.edition < 3 && (r.Categories != nil || r.Weights != "" || r.Offset != ""):
		return "categories, weights and offsets"
	case w.edition < 3 && (r.Loss == "multinomial" || r.Synthetic != nil && r.Synthetic.ClassCount > 0):
		return "many classes"
	case w.edition < 2 && r.Penalty != "":
		return "a penalty"
	case w.edition >= 1:
	case e.Starts > 1:
		return "perturbed starts"
	case slices.ContainsFunc(e.Goals, func(g results.Goal) bool { return g.AbsoluteGradient > 0 }):
		return "an absolute goal on the gradient"
	}
	return ""
}

func (w *Client) launch() (io.Reader, error) {
	if len(w.command) == 0 {
		requests, in := io.Pipe()
		out, replies := io.Pipe()
		done := make(chan struct{})
		go func() {
			defer close(done)
			defer replies.Close()
			(&server{lab: w.lab}).serve(requests, replies)
		}()
		w.in, w.wait = in, func() string { <-done; return "the worker ended" }
		return out, nil
	}
	cmd, stderr := exec.Command(w.command[0], w.command[1:]...), new(host.LastWords)
	cmd.Stderr, cmd.WaitDelay = stderr, grace
	host.Detach(cmd)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	w.in, w.wait = in, func() string {
		defer time.AfterFunc(grace, func() { host.Kill(cmd) }).Stop()
		_ = cmd.Wait() // ProcessState says how it ended.
		return cause(*stderr, cmd.ProcessState.String())
	}
	return out, nil
}

// Stop ends the server, if there is one, and says how it ended.
func (w *Client) Stop() string {
	if w.in == nil {
		return ""
	}
	w.in.Close()
	go func(unread <-chan Reply) {
		for range unread { //nolint:revive // Draining lets the reader end.
		}
	}(w.replies)
	w.in, w.opened = nil, false
	return w.wait()
}

var fatalLine = regexp.MustCompile(`(?m)^(panic: .*|fatal error: .*|optbench: (?s:.*))`)

func cause(stderr []byte, state string) string {
	if line := fatalLine.Find(stderr); line != nil {
		return fmt.Sprintf("%.1000s", bytes.TrimSpace(bytes.TrimPrefix(line, []byte("optbench: "))))
	}
	return "its process ended with " + state
}
