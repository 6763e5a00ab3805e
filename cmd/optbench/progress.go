package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const progressInterval = 100 * time.Millisecond

func showsProgress() bool { return term.IsTerminal(int(os.Stderr.Fd())) }

// newProgress returns a bar of total steps, or a spinner if total is -1. It is
// drawn on standard error if that is a terminal, and only when it is changed, so
// it never runs during a measurement. Finish erases it.
func newProgress(total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(showsProgress()),
		progressbar.OptionThrottle(progressInterval),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionClearOnFinish(),
	)
}

// stepsOf returns a bench.Options.Progress that moves bar.
func stepsOf(bar *progressbar.ProgressBar) func(done, total int, doing string) {
	return func(done, total int, doing string) {
		bar.ChangeMax(total)
		bar.Describe(doing)
		_ = bar.Set(done) // A bar that cannot be drawn is no reason to stop.
	}
}
