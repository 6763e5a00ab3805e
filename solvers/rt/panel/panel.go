// Package panel multiplies by all the vectors of a history's field at once, as
// by a tall matrix. It works a tile of the coordinates at a time, so that
// products which share vectors read them from memory once.
package panel

import (
	"iter"

	"github.com/optbench/optbench/solvers/rt/store"
)

// tile keeps twenty vectors' pieces within 512 kB of L2 cache. Sums run tile by
// tile, so it is part of the order that fixes their bits.
const tile = 2048

// Tiles yields the bounds of the tiles of n coordinates, in order.
func Tiles(n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from += tile {
			if !yield(from, min(from+tile, n)) {
				return
			}
		}
	}
}

// Dots adds a tile's share of vectors[i]'q to out[i], for each used slot i.
// The first tile starts the sums.
func Dots(from, to int, vectors [][]float64, history *store.Ring, q, out []float64) {
	dots(from, to, vectors[:history.Stored], q, out)
}

// AllDots sets out[i] to vectors[i]'q, for every vector.
func AllDots(vectors [][]float64, q, out []float64) {
	for from, to := range Tiles(len(q)) {
		dots(from, to, vectors, q, out)
	}
}

func dots(from, to int, v [][]float64, q, out []float64) {
	if len(q) <= short {
		shortDots(v, q, out)
		return
	}
	if from == 0 {
		clear(out[:len(v)])
	}
	for len(v) > 0 {
		done := someDots(from, v, q[from:to], out)
		v, out = v[done:], out[done:]
	}
}

// Combine sets a tile of out to scale·start + Σ weights[i]·vectors[i], over the
// used slots in order. start may be out.
func Combine(from, to int, vectors [][]float64, history *store.Ring, weights []float64, scale float64, start, out []float64) {
	combine(from, to, vectors[:history.Stored], weights, scale, start, out)
}

// CombineAll sets out to Σ weights[i]·vectors[i], over every vector.
func CombineAll(vectors [][]float64, weights, out []float64) {
	clear(out)
	for from, to := range Tiles(len(out)) {
		combine(from, to, vectors, weights, 1, out, out)
	}
}

func combine(from, to int, v [][]float64, weights []float64, scale float64, start, out []float64) {
	if len(out) <= short {
		shortCombine(v, weights, scale, start, out)
		return
	}
	start, out = start[from:to], out[from:to]
	for {
		done := combineSome(from, v, weights, scale, start, out)
		if v, weights, scale, start = v[done:], weights[done:], 1, out; len(v) == 0 {
			return
		}
	}
}
