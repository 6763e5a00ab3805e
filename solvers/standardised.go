package solvers

import (
	"context"

	"github.com/optbench/optbench/solvers/rt/store"
)

// Standardised is a Problem's F in other coordinates u, linear in x, in which it
// is better conditioned.
type Standardised struct {
	Problem *Problem
	// Convert writes to u the coordinates of x.
	Convert func(u, x []float64)
	// Restore rewrites the X, G and Smooth of an iterate of Problem in terms of x. F follows the rounding of X.
	Restore func(at *Iterate)
}

// standardising solves a Problem in its standardised coordinates. The start, the
// observer and the result keep to the caller's.
type standardising struct {
	restore  func(*Iterate)
	observer func(*Iterate) error
	observe  func(*Iterate) error // made once

	start []float64
	at    Iterate
}

func (z *standardising) solve(ctx context.Context, solver Solver, whole *Problem, start []float64, s Settings) (Result, error) {
	p := whole.Standardised
	if z.observe == nil {
		z.observe = func(at *Iterate) error {
			z.iterate(*at).Standardised = at
			return z.observer(&z.at)
		}
	}
	if z.restore, z.observer = p.Restore, s.Observer; s.Observer != nil {
		s.Observer = z.observe
	}
	z.start, z.at.X = store.Resize(z.start, len(start)), append(z.at.X[:0], start...)
	whole.Clip(z.at.X)
	p.Convert(z.start, z.at.X)
	s.Reuse = true
	r, err := solver.Solve(ctx, p.Problem, z.start, s)
	if r.X != nil {
		at := z.iterate(Iterate{X: r.X, G: r.G, F: r.F})
		r.X, r.G, r.F, r.Below = at.X, at.G, at.F, nil
	}
	return r, err
}

func (z *standardising) iterate(at Iterate) *Iterate {
	at.X, at.G = append(z.at.X[:0], at.X...), append(z.at.G[:0], at.G...)
	z.at = at
	z.restore(&z.at)
	return &z.at
}
