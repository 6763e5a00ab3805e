package data

import (
	"slices"
	"unsafe"

	"github.com/optbench/optbench/problems/internal/memory"
)

// pile collects values in blocks, because growing one slice would copy it over
// and over, and leave several times its size in garbage.
type pile[T any] struct {
	// expected sizes the first block. If it is enough, nothing is ever copied.
	expected int
	blocks   [][]T
	length   int
	// err is set once memory has run short, and the values are then incomplete.
	err error
}

func (p *pile[T]) add(values ...T) {
	last := len(p.blocks) - 1
	if last < 0 || cap(p.blocks[last])-len(p.blocks[last]) < len(values) {
		// The blocks are copied in the end, so there is no use in going on without room for that.
		size := max(p.expected-p.length, p.length/4, len(values))
		if !p.fits(size + p.length) {
			return
		}
		p.blocks = append(p.blocks, make([]T, 0, size))
		last++
	}
	p.blocks[last] = append(p.blocks[last], values...)
	p.length += len(values)
}

// all returns the values, and lets go of the blocks.
func (p *pile[T]) all() []T {
	blocks := p.blocks
	if p.blocks = nil; len(blocks) == 1 {
		return blocks[0]
	}
	if !p.fits(p.length) {
		return nil
	}
	return slices.Concat(blocks...)
}

func (p *pile[T]) fits(count int) bool {
	var value T
	if p.err == nil {
		p.err = memory.Need("reading the rest of it", float64(count)*float64(unsafe.Sizeof(value)))
	}
	return p.err == nil
}
