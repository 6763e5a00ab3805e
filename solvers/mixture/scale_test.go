package mixture_test

import (
	"math"
	"slices"
	"testing"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/em"
	"github.com/optbench/optbench/solvers/emdiagonal"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

var gaussians = []*solvers.Algorithm{em.Algorithm, emdiagonal.Algorithm}

// clusters returns normal rows. Row j is in cluster j%k, whose centre is in centres for column 0, and else 0.
func clusters(random *fmath.Rand, rows, cols int, centres ...float64) *solvers.Mixture {
	m := table(len(centres), cols, make([]float64, rows*cols)...)
	for at := range m.Data.Dense {
		m.Data.Dense[at] = random.Normal() + fmath.If(at%cols == 0, centres[at/cols%len(centres)], 0)
	}
	return m
}

// inOtherUnits shifts and scales each column, and returns what that adds to f.
func inOtherUnits(random *fmath.Rand, a *solvers.Matrix) (added float64) {
	for i := range a.Cols {
		shift, unit := float64(1e3*random.Normal()), math.Pow10(random.IntN(13)-6)
		for j := range a.Rows {
			a.Dense[j*a.Cols+i] = (a.Dense[j*a.Cols+i] + shift) * unit
		}
		added += float64(float64(a.Rows) * math.Log(unit))
	}
	return added
}

// findsClusters requires a solve to give each cluster a component, and returns the fit.
func findsClusters(t *testing.T, a *solvers.Algorithm, m *solvers.Mixture, seed uint64) *solvers.Fit {
	t.Helper()
	s, settings, k := build(t, a, nil), solvers.Defaults(), m.Components
	settings.Seed = seed
	r := solve(t, s, m, nil, settings)
	fit, astray := describe(t, s, m, r.X), 0
	for j, label := range fit.Labels {
		if label != fit.Labels[j%k] {
			astray++
		}
	}
	if found := len(slices.Compact(slices.Sorted(slices.Values(fit.Labels[:k])))); r.Status != solvers.Converged || found != k || astray > 1 {
		t.Errorf("%s, seed %d: %s with %d of %d clusters, and %d rows astray", a.Name, seed, r.Status, found, k, astray)
	}
	return fit
}

func TestNoiseColumnsHideNoCluster(t *testing.T) {
	for seed := range uint64(60) {
		random := fmath.NewRand(seed)
		centres := []float64{0, 8, 16}[:2+seed%3/2]
		m := clusters(random, 200*len(centres), []int{4, 11, 11, 11, 31}[seed%5], centres...)
		inOtherUnits(random, m.Data)
		findsClusters(t, gaussians[seed%2], m, seed)
	}
}

// The clusters are at least 13 deviations apart, and K centres of k-means++ alone miss one in some of these.
func TestManySeparateClustersAreFound(t *testing.T) {
	for seed := range uint64(24) {
		random := fmath.NewRand(seed)
		k, cols := []int{14, 20}[seed%2], []int{2, 6, 20, 50}[seed/2%4]
		m := clusters(random, 120*k, cols, make([]float64, k)...)
		for j := range m.Data.Rows {
			if row, c := m.Data.Dense[j*cols:], j%k; cols < k {
				row[0], row[1] = row[0]+float64(13*(c%5)), row[1]+float64(13*(c/5))
			} else {
				row[c] += 10
			}
		}
		inOtherUnits(random, m.Data)
		findsClusters(t, emdiagonal.Algorithm, m, seed)
	}
}

func TestFarValuesLeaveTheOtherVariances(t *testing.T) {
	for seed, far := range []float64{1e5, -1e6, 1e9, 1e12, -9999, -9999, 1e9, 1e9, 1e30, 1e30} {
		m, sentinel := clusters(fmath.NewRand(uint64(seed)), 600, 2, 0, 10, far), seed >= 4
		for j := 2; sentinel && j < 600; j += 3 {
			m.Data.Dense[2*j] = far
		}
		fit := findsClusters(t, gaussians[seed%2], m, 1)
		for _, label := range fit.Labels[:2] {
			// The variance of 200 normal values has a deviation of 0.1.
			if c := fit.Components[label]; c.Collapsed || math.Abs(c.Fields[1].Values[0]-1) > 0.35 {
				t.Errorf("beside %g, a cluster of variance 1 is %+v", far, c)
			}
		}
		if c := fit.Components[fit.Labels[2]]; math.Abs(far) < 1e30 && c.Collapsed != sentinel {
			t.Errorf("the component at %g is %+v", far, c)
		}
	}
}

// The sentinel's component rests on the floor, on which f then depends.
func TestFloorFollowsShiftsAndUnits(t *testing.T) {
	for seed := range uint64(10) {
		random := fmath.NewRand(seed)
		m := clusters(random, 300, 2, 0, 10, 0)
		for j := 2; j < 300; j += 3 {
			m.Data.Dense[2*j] = -99999
		}
		before := findsClusters(t, gaussians[seed%2], m, seed).F
		added := inOtherUnits(random, m.Data)
		near(t, "f", 1e-6, []float64{findsClusters(t, gaussians[seed%2], m, seed).F - added}, before)
	}
}

func TestOneComponentSpansFarValues(t *testing.T) {
	m := clusters(fmath.NewRand(1), 100, 3, 0)
	copy(m.Data.Dense, []float64{1e12, 1e12, 1e12})
	s := build(t, em.Algorithm, nil)
	r := solve(t, s, m, nil, solvers.Defaults())
	if r.Status != solvers.Converged || !describe(t, s, m, r.X).Components[0].Collapsed {
		t.Errorf("%s at %v", r.Status, r.X)
	}
	near(t, "the mean", 1e-9, r.X[1:4], 1e10, 1e10, 1e10)
}
