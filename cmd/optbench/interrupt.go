package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
)

// patience is how long a command may go on after Ctrl-C or SIGTERM, if it is
// waiting for input or is within a step that takes no context.
const patience = 3 * time.Second

// exitWhenStuck ends the program once ctx has been done for too long. A command
// that must finish, since it is printing its answer or has processes to stop,
// calls spare.
func exitWhenStuck(ctx context.Context) (spare func()) {
	spared, spare := context.WithCancel(context.Background())
	context.AfterFunc(ctx, func() {
		select {
		case <-spared.Done():
		case <-time.After(patience):
			fmt.Fprintln(os.Stderr, "optbench: cancelled")
			os.Exit(int(exitNegative))
		}
	})
	return spare
}

// windDown is the spare function of the running command.
var windDown = func() {}

// undecidedIfInterrupted is the end of a command that measures, and so has too little evidence after Ctrl-C.
func undecidedIfInterrupted(cmd *cobra.Command, err error) error {
	if cmd.Context().Err() != nil && errors.Is(err, context.Canceled) {
		fmt.Fprintln(cmd.ErrOrStderr(), "optbench: interrupted")
		return exitUndecided
	}
	return err
}
