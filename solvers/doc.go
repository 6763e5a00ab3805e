// Package solvers holds the drivers that run generated algorithms, and the
// types that all solvers share. Each algorithm is a generated package below
// this one:
//
//	solver, err := lbfgs.New(lbfgs.Defaults())
//	...
//	problem := &solvers.Problem{Eval: func(x, g []float64) float64 { ... }}
//	result, err := solver.Solve(ctx, problem, start, solvers.Defaults())
//
// A solver keeps its buffers, so solving again at the same size allocates
// nothing. It is not safe for concurrent use.
package solvers
