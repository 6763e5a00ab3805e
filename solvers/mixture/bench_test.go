package mixture_test

import (
	"fmt"
	"testing"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/em"
	"github.com/optbench/optbench/solvers/embernoulli"
	"github.com/optbench/optbench/solvers/emdiagonal"
)

// BenchmarkIteration times iterations alone: each solve's set-up is left out.
func BenchmarkIteration(b *testing.B) {
	for _, c := range []struct {
		algorithm *solvers.Algorithm
		data      data.Synthetic
	}{
		{em.Algorithm, data.Synthetic{Rows: 100_000, Cols: 8}},
		{em.Algorithm, data.Synthetic{Rows: 2000, Cols: 4}},
		{em.Algorithm, data.Synthetic{Rows: 10_000, Cols: 64}},
		{emdiagonal.Algorithm, data.Synthetic{Rows: 100_000, Cols: 8}},
		{embernoulli.Algorithm, data.Synthetic{Rows: 100_000, Cols: 10_000, PerRow: 20, Ones: true}},
	} {
		for _, threads := range []int{1, 2} {
			b.Run(fmt.Sprintf("solver=%s/data=%dx%d/threads=%d", c.algorithm.Name, c.data.Rows, c.data.Cols, threads), func(b *testing.B) {
				m, s := synthetic(b, c.data, 8), build(b, c.algorithm, nil)
				start, err := s.Start(m, 1)
				if err != nil {
					b.Fatal(err)
				}
				b.StopTimer()
				b.ResetTimer()
				settings := solvers.Settings{Threads: threads, Observer: func(*solvers.Iterate) error { b.StartTimer(); return nil }}
				for done := 0; done < b.N; b.StopTimer() {
					settings.MaxIter = min(b.N-done, 50)
					r, err := s.Solve(b.Context(), &solvers.Problem{Mixture: m}, start, settings)
					if err != nil || r.Iterations == 0 {
						b.Fatal(r.Status, err)
					}
					done += r.Iterations
				}
			})
		}
	}
}
