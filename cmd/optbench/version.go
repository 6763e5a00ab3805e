package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is what --version prints. The go command records a tag, or else the commit, as the module's version.
func version() string {
	module := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		module = build.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
