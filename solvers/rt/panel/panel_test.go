package panel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers/rt/store"
)

// whole returns small whole numbers, whose sums of products are exact in any order.
func whole(random *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = float64(random.IntN(19) - 9)
	}
	return v
}

func TestProducts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, short, short + 1, 70, tile, tile + 1, 2*tile + 77} {
		const slots = 23
		history, vectors := store.NewRing(slots), make([][]float64, slots)
		for range slots + 2 {
			q, weights := whole(random, n), whole(random, slots)
			wantDots, want := make([]float64, history.Stored), floats.ScaleTo(make([]float64, n), -3, q)
			for i := range wantDots {
				wantDots[i] = floats.Dot(vectors[i], q)
				floats.AddScaled(want, weights[i], vectors[i])
			}
			dots, apart := whole(random, slots), whole(random, n)
			for from, to := range Tiles(n) {
				Dots(from, to, vectors, &history, q, dots)
				Combine(from, to, vectors, &history, weights, -3, q, apart)
				Combine(from, to, vectors, &history, weights, -3, q, q)
			}
			if !slices.Equal(dots[:history.Stored], wantDots) || !slices.Equal(apart, want) || !slices.Equal(q, want) {
				t.Fatalf("%d vectors of length %d: the products are wrong", history.Stored, n)
			}
			history.Push()
			vectors[history.Newest] = whole(random, n)
		}
	}
}

// Both ways of keeping a Gram must last through skipped entries, wraps and
// clearing, and Extend through several entries at once.
func TestGram(t *testing.T) {
	const n, slots = tile + 9, 4
	for _, derived := range []bool{false, true} {
		random := rand.New(rand.NewPCG(2, 2))
		history, gram := store.NewRing(slots), NewGram(slots)
		u, v, q, dots := make([][]float64, slots), make([][]float64, slots), whole(random, n), make([]float64, slots)
		for step := range 200 {
			before, pushes := q, random.IntN(slots+2)
			if q = whole(random, n); derived {
				pushes = min(pushes, 1)
			}
			if random.IntN(12) == 0 {
				history.Clear()
			}
			for range pushes {
				history.Push()
				u[history.Newest], v[history.Newest] = whole(random, n), whole(random, n)
				if derived {
					floats.SubTo(v[history.Newest], q, before)
				}
			}
			for from, to := range Tiles(n) {
				if Dots(from, to, u, &history, q, dots); !derived {
					gram.Extend(from, to, u, v, &history)
				}
			}
			if derived {
				gram.Derive(&history, dots)
			}
			order, weights := history.Slots(), whole(random, slots)
			for age, i := range order {
				var older, newer float64
				for _, j := range order[:age] {
					older += weights[j] * floats.Dot(u[j], v[i])
				}
				for _, j := range order[age+1:] {
					newer += weights[j] * floats.Dot(u[i], v[j])
				}
				if got := [2]float64{gram.Older(&history, i, weights), gram.Newer(&history, i, weights)}; got != [2]float64{older, newer} {
					t.Fatalf("derived %t, step %d, slot %d: got %v, want %v and %v", derived, step, i, got, older, newer)
				}
			}
		}
	}
}
