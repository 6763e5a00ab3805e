package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestRingKeepsTheLatestInOrder(t *testing.T) {
	for size := 1; size < 5; size++ {
		ring, slots := NewRing(size), make([]int, size)
		for entry := range 3 * size {
			ring.Push()
			slots[ring.Newest] = entry
			if want := min(entry+1, size); ring.Stored != want || slots[ring.Oldest] != entry+1-want {
				t.Fatalf("size %d, entry %d: %+v over %v", size, entry, ring, slots)
			}
			for slot := ring.Newest; slot != ring.Oldest; slot = ring.Older(slot) {
				if older := ring.Older(slot); slots[older] != slots[slot]-1 || ring.Newer(older) != slot {
					t.Fatalf("size %d, entry %d: slot %d does not precede %d in %v", size, entry, older, slot, slots)
				}
			}
		}
	}
}

// plainBand is BandKernel's contract, as loops.
func plainBand(h *Symmetric) BandKernel {
	return func(first int, band []float64) {
		width := first + Band
		for cell := range band {
			i, j := first+cell/width, cell%width
			for t := range h.Left {
				band[cell] += h.Left[t][i] * h.Right[t][j]
			}
			h.Out[i] += band[cell] * h.In[j]
			h.Out[j] += band[cell] * h.In[i]
		}
	}
}

func TestSymmetricEqualsDense(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 14; n++ {
		vector := func() *mat.VecDense {
			v := mat.NewVecDense(n, nil)
			for i := range n {
				v.SetVec(i, random.NormFloat64())
			}
			return v
		}
		var h Symmetric
		h = NewSymmetric(n, 2, plainBand(&h))
		want := mat.NewSymDense(n, nil)
		for range 60 {
			u, v, got := vector(), vector(), make([]float64, n)
			switch random.IntN(6) {
			case 0:
				h.Scale(0.3)
				want.ScaleSym(0.3, want)
			case 1:
				h.AddDiagonal(u.RawVector().Data)
				for i := range n {
					want.SetSym(i, i, want.At(i, i)+u.AtVec(i))
				}
			case 2:
				h.AddOuter(u.RawVector().Data, v.RawVector().Data)
				h.AddOuter(v.RawVector().Data, u.RawVector().Data)
				want.RankTwo(want, 1, u, v)
			case 3:
				h.Multiply(u.RawVector().Data, got)
				if v.MulVec(want, u); !floats.EqualApprox(got, v.RawVector().Data, 1e-12) {
					t.Fatalf("n = %d: product %v, want %v", n, got, v.RawVector().Data)
				}
			case 4:
				dense := mat.NewDense(n, n, nil)
				h.AddTo(1, dense.RawMatrix().Data)
				if h.Diagonal(got); !mat.EqualApprox(dense, want, 1e-12) || got[n-1] != dense.At(n-1, n-1) {
					t.Fatalf("n = %d: matrix %v with diagonal %v, want %v", n, dense, got, want)
				}
			}
		}
	}
}

func TestSubsetRoundTrip(t *testing.T) {
	subset, packed, full := NewSubset(5), make([]float64, 5), []float64{1, 2, 3, 4, 5}
	subset.Choose([]float64{0, 1, 1, 0, 1})
	subset.Pack(full, packed)
	subset.Unpack(packed, full)
	if !slices.Equal(packed[:subset.Len], []float64{2, 3, 5}) || !slices.Equal(full, []float64{0, 2, 3, 0, 5}) {
		t.Errorf("packed %v, unpacked %v", packed[:subset.Len], full)
	}
}
