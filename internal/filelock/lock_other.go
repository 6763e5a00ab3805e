//go:build !unix || aix

package filelock

import "os"

// Supported says whether this system has locks.
const Supported = false

// Try stops nobody here.
func Try(*os.File) bool { return true }
