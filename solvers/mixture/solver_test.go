package mixture_test

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"strings"
	"testing"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/em"
	"github.com/optbench/optbench/solvers/embernoulli"
	"github.com/optbench/optbench/solvers/emdiagonal"
)

// Each digest was recorded with AVX2 on one thread. Every build must repeat it.
func TestSameBitsAndNoAllocation(t *testing.T) {
	dense := data.Synthetic{Rows: 5000, Cols: 7}
	for _, c := range []struct {
		algorithm *solvers.Algorithm
		data      data.Synthetic
		missing   bool
		digest    uint32
	}{
		{em.Algorithm, dense, false, 530490615}, {em.Algorithm, dense, true, 759500725},
		{emdiagonal.Algorithm, dense, false, 3260158066}, {emdiagonal.Algorithm, dense, true, 1949387010},
		{embernoulli.Algorithm, data.Synthetic{Rows: 5000, Cols: 300, PerRow: 9, Ones: true}, false, 4155683111},
	} {
		m, s, settings := synthetic(t, c.data, 4), build(t, c.algorithm, nil), steps(3)
		for at := 0; c.missing && at < len(m.Data.Dense); at += 1 + at%23 {
			m.Data.Dense[at] = math.NaN()
		}
		var r solvers.Result
		for _, settings.Threads = range []int{3, 2, 1} {
			r = solve(t, s, m, nil, settings)
			digest := fnv.New32a()
			fmt.Fprint(digest, r.F, r.X)
			if digest.Sum32() != c.digest {
				t.Errorf("%s, missing %t, %d threads: digest %d", c.algorithm.Name, c.missing, settings.Threads, digest.Sum32())
			}
		}
		p := &solvers.Problem{Mixture: m}
		settings.Reuse = true
		if n := testing.AllocsPerRun(2, func() { _, _ = s.Solve(context.Background(), p, nil, settings) }); n != 0 {
			t.Errorf("%s: solving again allocates %v times", c.algorithm.Name, n)
		}
	}
}

// Too many components for overlapping data make EM crawl, and linger at saddles.
func TestConvergedIsTrue(t *testing.T) {
	slowest := 0
	for seed := range uint64(40) {
		m := synthetic(t, data.Synthetic{Rows: 150, Cols: 1 + int(seed%3), Seed: seed}, 1+int(seed%2))
		m.Components += 2
		s := build(t, []*solvers.Algorithm{em.Algorithm, emdiagonal.Algorithm}[seed/2%2], nil)
		r := solve(t, s, m, nil, solvers.Defaults())
		limit := solve(t, s, m, r.X, steps(5000))
		if r.Status != solvers.Converged || r.F-limit.F > 1e-8*math.Abs(limit.F) {
			t.Errorf("seed %d: %s at %v after %d iterations, but EM goes on to %v", seed, r.Status, r.F, r.Iterations, limit.F)
		}
		slowest = max(slowest, r.Iterations)
	}
	if slowest < 1000 {
		t.Errorf("the slowest run took only %d iterations", slowest)
	}
}

func TestBernoulliStepByHand(t *testing.T) {
	// The rows 10, 11 and 00 have probabilities (3/8, 1/8), (3/8, 1/8) and (1/8, 3/8).
	sparse := &solvers.Matrix{Rows: 3, Cols: 2, Start: []int{0, 1, 3, 3}, Index: []int32{0, 0, 1}}
	for _, m := range []*solvers.Mixture{table(2, 2, 1, 0, 1, 1, 0, 0), {Data: sparse, Components: 2}} {
		s, start := build(t, embernoulli.Algorithm, nil), []float64{0.5, 0.5, 0.75, 0.5, 0.25, 0.5}
		near(t, "f", 1e-15, []float64{describe(t, s, m, start).F}, 3*math.Log(4))
		near(t, "x", 1e-15, solve(t, s, m, start, steps(1)).X, 7./12, 5./12, 6./7, 3./7, 2./5, 1./5)
	}
}

func TestStops(t *testing.T) {
	m, s := table(2, 1, 0, 1, 1.5, 2, 3, 4, 4.5, 5, 7, 8), build(t, em.Algorithm, nil)
	target, settings := solve(t, s, m, nil, steps(2)).F, solvers.Defaults()
	settings.Target = &target
	if r := solve(t, s, m, nil, settings); r.Status != solvers.TargetReached || r.Iterations != 2 || r.Evaluations != 3 {
		t.Errorf("with a target: %+v", r)
	}
	if r := solve(t, s, m, nil, steps(-1)); r.Status != solvers.NoProgress || r.Iterations > 2000 {
		t.Errorf("with no tolerance: %+v", r)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := s.Solve(ctx, &solvers.Problem{Mixture: m}, nil, solvers.Defaults()); r.Status != solvers.Cancelled || err != nil {
		t.Errorf("when cancelled: %+v, %v", r, err)
	}
}

func TestGivenCentres(t *testing.T) {
	start := []float64{11, 1}
	r := solve(t, build(t, em.Algorithm, nil), table(2, 1, 0, 2, 1, 10, 12), start, steps(0))
	near(t, "x", 1e-15, r.X, 0.4, 0.6, 11, 1, 0.8, 0.8)
}

func TestRefusals(t *testing.T) {
	nan, line := math.NaN(), table(2, 1, 0, 1, 2, 4)
	wide := &solvers.Matrix{Rows: 2, Cols: 1 << 20, Start: []int{0, 0, 0}}
	for want, c := range map[string]struct {
		m     *solvers.Mixture
		start []float64
	}{
		"from 1 to the number of rows, 2, not 3": {table(3, 1, 0, 1), nil},
		"column 2 of the data is missing":        {table(1, 2, 0, nan, 1, nan), nil},
		"row 2, column 1 of the data is +Inf":    {table(1, 1, 0, math.Inf(1)), nil},
		"at least one row":                       {table(1, 1), nil},
		"past the limit of 4 GiB":                {&solvers.Mixture{Data: wide, Components: 2}, nil},
		"has 3 values, but needs 2":              {line, []float64{1, 2, 3}},
		"add up to 1":                            {line, []float64{1, 1, 0, 1, 1, 1}},
		"must be finite":                         {line, []float64{0, nan}},
		"Sigma of component 1 is not symmetric":  {table(1, 2, 0, 1, 2, 4), []float64{1, 0, 0, 1, 0.5, 0, 1}},
	} {

		_, err := build(t, em.Algorithm, nil).Solve(t.Context(), &solvers.Problem{Mixture: c.m}, c.start, solvers.Defaults())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
	if _, err := build(t, embernoulli.Algorithm, nil).Start(line, 1); err == nil || !strings.Contains(err.Error(), "row 3, column 1 of the data is 2") {
		t.Errorf("a cell outside the support gives %v", err)
	}
}
