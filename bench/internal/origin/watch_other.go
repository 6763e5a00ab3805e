//go:build !linux

package origin

// watcher is always nil, as only Linux tells when a file is read.
type watcher struct{}

func watchTree(string, func(string) bool) *watcher { return nil }

func (*watcher) add(string) bool { return false }

func (*watcher) drain() (files []string, complete bool) { return nil, false }

func (*watcher) close() {}
