package store

// Subset is a choice of coordinates. It packs vectors down to them and back.
type Subset struct {
	// Len is the number chosen.
	Len   int
	index []int32
}

// NewSubset returns a subset of n coordinates.
func NewSubset(n int) Subset { return Subset{index: make([]int32, n)} }

// Choose selects the coordinates at which mask, all zeros and ones, is 1.
func (s *Subset) Choose(mask []float64) {
	count := 0
	for i, chosen := range mask {
		// No branch: masks are too irregular to predict.
		s.index[count] = int32(i)
		count += int(chosen)
	}
	s.Len = count
}

// Pack copies the chosen elements of full to the front of packed.
func (s *Subset) Pack(full, packed []float64) {
	if s.Len == len(full) {
		copy(packed, full)
		return
	}
	packed = packed[:s.Len]
	for j, i := range s.index[:s.Len] {
		packed[j] = full[i]
	}
}

// PackAll packs the vectors in each used slot of a history.
func (s *Subset) PackAll(full [][]float64, history *Ring, packed [][]float64) {
	for slot := range max(history.Stored, 1) {
		s.Pack(full[slot], packed[slot])
	}
}

// Unpack is the inverse of Pack, with zeros at the other coordinates.
func (s *Subset) Unpack(packed, full []float64) {
	clear(full)
	packed = packed[:s.Len]
	for j, i := range s.index[:s.Len] {
		full[i] = packed[j]
	}
}
