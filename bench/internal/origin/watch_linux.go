package origin

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// watcher lists the files that are read in some folders, by inotify(7). That sees
// any language's imports, programs and libraries. A nil watcher sees nothing.
type watcher struct {
	fd      int
	folders map[uint32]string
}

// watchTree returns nil if the kernel will not watch every folder that skip keeps.
func watchTree(root string, skip func(dir string) bool) *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	w := &watcher{fd, map[uint32]string{}}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir(): // A folder that we cannot list holds nothing that a peer can find.
			return nil
		case skip(path):
			return fs.SkipDir
		case !w.add(path):
			return unix.ENOSPC
		}
		return nil
	})
	if err != nil {
		w.close()
		return nil
	}
	return w
}

// add watches one more folder, if there is one. It reports false if the kernel has no room.
func (w *watcher) add(dir string) bool {
	if w == nil {
		return false
	}
	id, err := unix.InotifyAddWatch(w.fd, dir, unix.IN_ACCESS|unix.IN_CLOSE_NOWRITE)
	if err == nil {
		w.folders[uint32(id)] = dir
	}
	return !errors.Is(err, unix.ENOSPC) && !errors.Is(err, unix.ENOMEM)
}

// drain returns the files that were read since the last call, and whether those are all.
func (w *watcher) drain() (files []string, complete bool) {
	if w == nil {
		return nil, false
	}
	read, buffer := map[string]bool{}, make([]byte, 64<<10)
	for complete = true; ; {
		n, err := unix.Read(w.fd, buffer)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || n == 0 {
			return slices.Sorted(maps.Keys(read)), complete
		}
		// An event is a watch, a mask, a cookie and a length, and then a padded name.
		for event, word := buffer[:n], binary.NativeEndian.Uint32; len(event) >= unix.SizeofInotifyEvent; {
			mask, end := word(event[4:]), unix.SizeofInotifyEvent+word(event[12:])
			name := bytes.TrimRight(event[unix.SizeofInotifyEvent:end], "\x00")
			if mask&unix.IN_ISDIR == 0 && len(name) > 0 {
				read[filepath.Join(w.folders[word(event)], string(name))] = true
			}
			complete, event = complete && mask&unix.IN_Q_OVERFLOW == 0, event[end:]
		}
	}
}

func (w *watcher) close() {
	if w != nil {
		unix.Close(w.fd)
	}
}
