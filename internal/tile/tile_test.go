package tile

import (
	"math"
	"slices"
	"testing"

	"github.com/optbench/optbench/internal/kernels"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/simd"
)

// everywhere runs a trial on every back end, with seeded numbers. The last seeds include special values.
func everywhere(t *testing.T, trial func(r *fmath.Rand, draw func(n int) []float64) (got, want []float64)) {
	for backend := range simd.Backends() {
		for seed := range uint64(300) {
			r := fmath.NewRand(seed)
			special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.NaN(), 5e-324, math.MaxFloat64}
			got, want := trial(r, func(n int) (v []float64) {
				for range n {
					v = append(v, fmath.If(seed >= 250 && r.IntN(20) == 0, special[r.IntN(len(special))], r.Normal()))
				}
				return v
			})
			if !slices.EqualFunc(got, want, kernels.Same) {
				t.Fatalf("%s, seed %d: got %v, want %v", backend, seed, got, want)
			}
		}
	}
}

func TestProductSumsInOrderAndWritesOnlyItsTiles(t *testing.T) {
	everywhere(t, func(r *fmath.Rand, draw func(int) []float64) (got, want []float64) {
		depth, tiles, sign := Unrolled*(1+r.IntN(5)), r.IntN(4), float64(2*r.IntN(2)-1)
		a, b := draw(depth*Side), Factor{Step: Side + r.IntN(30), Next: r.IntN(50)}
		b.Cells, got = draw(depth*b.Step+tiles*b.Next), draw(400)
		want = slices.Clone(got)
		at := 1 + r.IntN(4)
		c := Target{Cells: got[at:], Step: tiles*Side + r.IntN(3), Growth: r.IntN(2)}
		AddProduct(c, sign, a, b, tiles)
		for i := range Side {
			for j := range tiles * Side {
				sum := 0.0
				for k := range depth {
					sum += float64(a[k*Side+i] * b.Cells[k*b.Step+j/Side*b.Next+j%Side])
				}
				want[at+j] += float64(sign * sum)
			}
			at += c.Step + i*c.Growth
		}
		return got, want
	})
}

func TestSubstitute(t *testing.T) {
	everywhere(t, func(_ *fmath.Rand, draw func(int) []float64) (got, want []float64) {
		u, got := draw(Side*Side), draw(Side*Side+2)
		want = slices.Clone(got)
		Substitute((*Tile)(u), (*Tile)(got[1:]))
		for at, b := 0, want[1:]; at < Side*Side; at++ {
			k, i := at/Side, at%Side
			b[at] /= u[k*Side+k]
			for j := k + 1; j < Side; j++ {
				b[j*Side+i] -= float64(u[k*Side+j] * b[at])
			}
		}
		return got, want
	})
}

func TestGatherAndScatter(t *testing.T) {
	everywhere(t, func(r *fmath.Rand, draw func(int) []float64) (got, want []float64) {
		n := r.IntN(30)
		var from, to [Side][]float64
		w, strip, cells := draw(n), draw(n*Side+2), draw(Side*(n+1)+1)
		wantStrip, wantCells := slices.Clone(strip), slices.Clone(cells)
		for i := range Side {
			from[i], to[i] = draw(n), cells[1+i*(n+1):]
			for k := range n {
				wantStrip[1+k*Side+i], wantCells[1+i*(n+1)+k] = w[k]*from[i][k], w[k]*from[i][k]
			}
		}
		Gather(strip[1:], &from, w)
		Scatter(strip[1:][:n*Side], &to)
		return append(strip, cells...), append(wantStrip, wantCells...)
	})
}
