//go:build !linux

package main

import "time"

var launched = time.Now()

// threadSeconds falls back on the time that has passed.
func threadSeconds() float64 { return time.Since(launched).Seconds() }
