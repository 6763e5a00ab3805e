// Package store holds the storage forms that generated solvers keep their state in.
package store

// Ring hands out the slots of a bounded history. It fills from slot 0.
type Ring struct {
	Stored, Newest, Oldest int
	// Pushes counts the entries ever added. Clear leaves it.
	Pushes int
	size   int
	// twice lists the slots two times over, so that the used ones stand in a row.
	twice []int
}

// NewRing returns an empty ring of at least one slot.
func NewRing(size int) Ring {
	r := Ring{size: size, twice: make([]int, 2*size)}
	for i := range r.twice {
		r.twice[i] = i % size
	}
	return r
}

// Clear empties the ring.
func (r *Ring) Clear() { r.Stored, r.Newest, r.Oldest = 0, 0, 0 }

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

// Slots returns the used slots, from the oldest to the newest. Do not change them.
func (r *Ring) Slots() []int { return r.twice[r.Oldest:][:r.Stored] }
