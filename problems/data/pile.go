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
	// allocate, if it is set, makes the blocks.
	allocate func(size int) []T
	// full are the blocks before the last, and filled counts their values.
	full   [][]T
	filled int
	last   []T
	// err is set once memory has run short, and the values are then incomplete.
	err error
}

func (p *pile[T]) length() int { return p.filled + len(p.last) }

func (p *pile[T]) add(values ...T) {
	if cap(p.last)-len(p.last) < len(values) {
		p.grow(len(values))
	}
	p.last = append(p.last, values...)
}

// grow starts a block for at least count values.
func (p *pile[T]) grow(count int) {
	p.full, p.filled, p.last = p.blocks(), p.length(), nil
	// The blocks are copied in the end, so there is no use in going on without room for that.
	switch size := max(p.expected-p.filled, p.filled/4, count); {
	case !p.fits(size + p.filled):
		p.full = nil
	case p.allocate != nil:
		p.last = p.allocate(size)[:0]
	default:
		p.last = make([]T, 0, size)
	}
}

func (p *pile[T]) blocks() [][]T {
	if len(p.last) == 0 {
		return p.full
	}
	return append(p.full, p.last)
}

// all returns the values, and lets go of the blocks.
func (p *pile[T]) all() (values []T) {
	if p.full == nil {
		return p.last
	}
	if p.fits(p.length()) {
		values = slices.Concat(p.blocks()...)
	}
	p.full, p.filled, p.last = nil, 0, values
	return values
}

func (p *pile[T]) fits(count int) bool {
	var value T
	if p.err == nil {
		p.err = memory.Need("reading the rest of it", float64(count)*float64(unsafe.Sizeof(value)))
	}
	return p.err == nil
}
