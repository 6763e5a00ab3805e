// Package store holds the storage forms that generated solvers keep their state in.
package store

import "iter"

// Ring hands out the slots of a bounded history. It fills from slot 0.
type Ring struct {
	Stored, Newest, Oldest int
	// Pushes counts the entries ever added. Clear leaves it.
	Pushes int
	size   int
}

// NewRing returns an empty ring of at least one slot.
func NewRing(size int) Ring { return Ring{size: size} }

// Clear empties the ring.
func (r *Ring) Clear() { *r = Ring{Pushes: r.Pushes, size: r.size} }

// Push makes Newest a slot for a new entry. A full ring gives up its oldest.
func (r *Ring) Push() {
	r.Pushes++
	if r.Stored > 0 {
		r.Newest = r.Newer(r.Newest)
	}
	if r.Stored == r.size {
		r.Oldest = r.Newer(r.Oldest)
	} else {
		r.Stored++
	}
}

// Newer returns the slot filled after the given one.
func (r *Ring) Newer(slot int) int {
	if slot+1 == r.size {
		return 0
	}
	return slot + 1
}

// Older returns the slot filled before the given one.
func (r *Ring) Older(slot int) int {
	if slot == 0 {
		return r.size - 1
	}
	return slot - 1
}

// FromNewest yields the used slots, from the newest to the oldest.
func (r *Ring) FromNewest() iter.Seq[int] {
	return func(yield func(int) bool) {
		for slot, left := r.Newest, r.Stored; left > 0 && yield(slot); left-- {
			slot = r.Older(slot)
		}
	}
}

// FromOldest yields the used slots, from the oldest to the newest.
func (r *Ring) FromOldest() iter.Seq[int] {
	return func(yield func(int) bool) {
		for slot, left := r.Oldest, r.Stored; left > 0 && yield(slot); left-- {
			slot = r.Newer(slot)
		}
	}
}
