// Package memory refuses work that would not fit. Go cannot recover from an
// allocation that fails, so the question must be asked first.
package memory

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
)

const (
	// small is a request that is granted without a look at the limits.
	small = 4 << 20
	// reserve is kept back for small requests, and for the runtime, which takes
	// address space 64 MiB at a time.
	reserve = 64 << 20
	// overhead allows for the collector's own tables.
	overhead = 1.02
)

// limit is one bound on the process, with the bytes that Go may hold under it.
type limit struct {
	name  string
	bytes float64
}

// Need returns an error, which starts with what, unless so many more bytes can
// be allocated. It also tells the collector of the limit, so that garbage does
// not take the room that it has promised.
func Need(what string, bytes float64) error {
	if bytes < small {
		return nil
	}
	free, name := room()
	if bytes > free {
		runtime.GC()
		free, name = room()
	}
	if bytes > free {
		return fmt.Errorf("%s needs %s of memory, but only %s is left of %s", what, format(bytes), format(free), name)
	}
	return nil
}

// givenLimit is what GOMEMLIMIT or the program had set.
var givenLimit = sync.OnceValue(func() int64 { return debug.SetMemoryLimit(-1) })

// room returns the bytes that are free under the tightest limit, and its name.
func room() (free float64, name string) {
	mapped, held := usage()
	// Idle pages stay mapped, and lie in pieces between the arrays that are held,
	// so a large array may fit none of them. They count only in a heap that is mostly idle.
	usable := max(held, mapped-2*held)
	tightest := slices.MinFunc(append(limits(usable), limit{"the address space", 1 << 47}),
		func(a, b limit) int { return cmp.Compare(a.bytes, b.bytes) })
	most := max(tightest.bytes/overhead-reserve, held)
	debug.SetMemoryLimit(min(givenLimit(), int64(most)))
	return most - held, tightest.name
}

// usage returns the bytes that the runtime has mapped, and those that it cannot use again.
func usage() (mapped, held float64) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	total := samples[0].Value.Uint64()
	return float64(total), float64(total - samples[1].Value.Uint64() - samples[2].Value.Uint64())
}

func format(bytes float64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.0f MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", bytes/(1<<30))
}
