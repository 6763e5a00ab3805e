package mixture_test

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/em"
)

type published struct {
	LogLikelihood float64 `json:"log_likelihood"`
	Weights       []float64
	Means         [][]float64
	Covariances   [][][]float64
}

func (p published) x() []float64 {
	return slices.Concat(p.Weights, slices.Concat(p.Means...), slices.Concat(slices.Concat(p.Covariances...)...))
}

func TestReferenceIterates(t *testing.T) {
	var file struct {
		Mixtures []struct {
			File             string
			Columns          []string
			K                int
			Start, Converged published
			After            map[string]published `json:"after_iteration"`
		} `json:"gaussian_mixtures"`
	}
	if err := json.NewDecoder(reference(t, "optima.json")).Decode(&file); err != nil || len(file.Mixtures) == 0 {
		t.Fatal("no mixtures were read: ", err)
	}
	s := build(t, em.Algorithm, nil)
	for _, c := range file.Mixtures {
		m := referenceTable(t, c.File, c.K, len(c.Columns))
		for _, k := range []int{0, 1, 2, 3, 10} {
			r, want := solve(t, s, m, c.Start.x(), steps(k)), c.After[strconv.Itoa(k)]
			near(t, c.File+" after "+strconv.Itoa(k), 1e-11, append(r.X, -r.F), append(want.x(), want.LogLikelihood)...)
		}
		r := solve(t, s, m, c.Start.x(), solvers.Defaults())
		if r.Status != solvers.Converged {
			t.Errorf("%s: %s", c.File, r.Status)
		}
		near(t, c.File, 1e-4, r.X, c.Converged.x()...)
		near(t, c.File, 1e-10, []float64{-r.F}, c.Converged.LogLikelihood)
	}
}

func TestSeededStartsFindTheKnownOptima(t *testing.T) {
	for _, c := range []struct {
		file           string
		k, cols, least int
		want           float64
	}{{"data/faithful.csv", 2, 2, 100, 1130.26396}, {"data/iris.csv", 3, 4, 95, 180.18548}} {
		m, s, settings, found := referenceTable(t, c.file, c.k, c.cols), build(t, em.Algorithm, nil), solvers.Defaults(), 0
		for settings.Seed = 1; settings.Seed <= 100; settings.Seed++ {
			r := solve(t, s, m, nil, settings)
			if r.Status == solvers.Converged && math.Abs(r.F-c.want) < 1e-5 {
				found++
			} else if settings.Seed == 1 {
				t.Errorf("%s at the default seed: %s at %v", c.file, r.Status, r.F)
			}
		}
		if found < c.least {
			t.Errorf("%s: %d of 100 seeds reach %v", c.file, found, c.want)
		}
	}
}
