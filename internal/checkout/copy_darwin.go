package checkout

import "golang.org/x/sys/unix"

// clone makes a reflink, and reports whether the file system could.
func clone(from, to string) bool { return unix.Clonefile(from, to, 0) == nil }
