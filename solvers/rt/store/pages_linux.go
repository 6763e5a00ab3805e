package store

import (
	"syscall"
	"unsafe"
)

// preferHugePages asks for 2 MiB pages behind a large, untouched array. Hardware
// prefetching stops at each page's end, which slows a sweep through main memory.
func preferHugePages(cells []float64) {
	const huge = 2 << 20
	if 8*len(cells) < 2*huge {
		return
	}
	start := unsafe.Pointer(&cells[0])
	bytes := unsafe.Slice((*byte)(start), 8*len(cells))[-uintptr(start)%huge:]
	// It is only advice, which a kernel may refuse.
	_ = syscall.Madvise(bytes[:len(bytes)/huge*huge], syscall.MADV_HUGEPAGE)
}
