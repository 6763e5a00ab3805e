package main

import "golang.org/x/sys/unix"

// threadSeconds returns the processor time that the calling thread has had.
func threadSeconds() float64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // every Linux has this clock
	return float64(now.Nano()) / 1e9
}
