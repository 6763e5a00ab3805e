package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/optbench/optbench/internal/wording"
	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

const (
	// MaxSynthetic is the most values that synthetic data may hold.
	MaxSynthetic = 1 << 29
	// FreeColumns is the most columns that may be stored or listed one by one,
	// however few of them have a cell.
	FreeColumns = 1 << 26
)

// Synthetic describes seeded data, which is the same on every machine.
type Synthetic struct {
	Rows int `json:"rows"`
	Cols int `json:"cols"`
	// PerRow is the number of non-zeros in a row, or 0 for dense data.
	PerRow int `json:"per_row,omitempty"`
	// Ones makes every non-zero 1.
	Ones bool   `json:"ones,omitempty"`
	Seed uint64 `json:"seed,omitempty"`
	// Correlation is that of neighbouring dense columns in a linear model. 0 stands for 0.6.
	Correlation float64 `json:"correlation,omitempty"`
	// ClassCount is the number of classes to ask of ManyClasses. Other kinds of data refuse it.
	ClassCount int `json:"classes,omitempty"`
}

// Regression returns data whose response is a linear function plus normal noise.
func (s Synthetic) Regression() (*Set, error) {
	return s.planted("regression", 1, func(z []float64, r *fmath.Rand) float64 { return z[0] + float64(0.5*r.Normal()) })
}

// Classes returns data with labels ±1 drawn from a logistic model.
func (s Synthetic) Classes() (*Set, error) {
	return s.planted("classes", 1, func(z []float64, r *fmath.Rand) float64 {
		if r.Float64() < 1/(1+fmath.Exp(-2*z[0])) {
			return 1
		}
		return -1
	})
}

// ManyClasses returns data with labels from 0 to k-1 drawn from a multinomial logistic
// model. The first k rows have one class each, so that none is empty.
func (s Synthetic) ManyClasses(k int) (*Set, error) {
	if k < 2 || k > min(s.Rows, MaxClasses) {
		return nil, fmt.Errorf("synthetic data with %s can have from 2 to %d classes, and not %d", wording.Count(s.Rows, "row", "rows"), min(s.Rows, MaxClasses), k)
	}
	s.ClassCount = 0
	set, err := s.planted(fmt.Sprintf("classes%d", k), k, func(z []float64, r *fmath.Rand) float64 {
		// Of clocks that ring at the rates exp(2z), the first has the model's odds.
		first, soonest := 0, math.Inf(1)
		for class, score := range z {
			if wait := -fmath.Log(1-r.Float64()) / fmath.Exp(2*score); wait < soonest {
				first, soonest = class, wait
			}
		}
		return float64(first)
	})
	if err != nil {
		return nil, err
	}
	for class := range k {
		set.B[class], set.Classes = float64(class), append(set.Classes, strconv.Itoa(class))
	}
	return set, nil
}

// Counts returns data with responses drawn from a Poisson model.
func (s Synthetic) Counts() (*Set, error) {
	return s.planted("counts", 1, func(z []float64, r *fmath.Rand) (count float64) {
		// Count the arrivals of a unit-rate process.
		for left := fmath.Exp(min(z[0]/2, 5)); ; count++ {
			if left += fmath.Log(1 - r.Float64()); left < 0 {
				return count
			}
		}
	})
}

// planted draws each response from some scores aⱼ·w, each for a hidden w with a fifth of its
// coordinates non-zero and margins of about 1.
func (s Synthetic) planted(kind string, scores int, respond func(z []float64, r *fmath.Rand) float64) (*Set, error) {
	set, r, err := s.begin(kind)
	if err != nil {
		return nil, err
	}
	a, width := set.A, s.width()
	if err := memory.Need("making its coefficients", 8*float64(scores)*float64(s.Cols)); err != nil {
		return nil, err
	}
	hidden, z := make([][]float64, scores), make([]float64, scores)
	for c := range hidden {
		hidden[c] = make([]float64, s.Cols)
		for i := c % min(5, s.Cols); i < s.Cols; i += 5 {
			hidden[c][i] = r.Normal() * math.Sqrt(5/float64(width))
		}
	}
	kept, fresh := 0.6, 0.8
	if s.Correlation != 0 {
		kept, fresh = s.Correlation, math.Sqrt(1-float64(s.Correlation*s.Correlation))
		set.recipe += fmt.Sprint("-", kept)
	}
	set.B = make([]float64, s.Rows)
	for j := range set.B {
		if a.Sparse() {
			s.addSparseRow(a, 0, r)
		} else {
			v := r.Normal()
			for range s.Cols {
				v = float64(kept*v) + float64(fresh*r.Normal())
				a.Dense = append(a.Dense, v)
			}
		}
		for c, w := range hidden {
			z[c] = rowProduct(a, j, w)
		}
		set.B[j] = respond(z, r)
	}
	return set, nil
}

func rowProduct(a *solvers.Matrix, j int, w []float64) (z float64) {
	index, cells := a.Row(j)
	for k := range max(len(index), len(cells)) {
		switch {
		case !a.Sparse():
			z += float64(cells[k] * w[k])
		case cells == nil:
			z += w[index[k]]
		default:
			z += float64(cells[k] * w[index[k]])
		}
	}
	return z
}

// Mixture returns rows from k components of equal weight. Dense components are
// overlapping, correlated Gaussians; sparse ones favour different columns.
func (s Synthetic) Mixture(k int) (*Set, error) {
	if k < 1 || k > s.Rows {
		return nil, fmt.Errorf("synthetic data with %s cannot have %s", wording.Count(s.Rows, "row", "rows"), wording.Count(k, "component", "components"))
	}
	set, r, err := s.begin(fmt.Sprintf("mixture%d", k))
	if err != nil {
		return nil, err
	}
	a := set.A
	if a.Sparse() {
		for range s.Rows {
			s.addSparseRow(a, r.IntN(k)*(s.Cols/k), r)
		}
		return set, nil
	}
	type coordinate struct{ mean, spread, carry float64 }
	if err := memory.Need("making "+wording.Count(k, "component", "components"), 24*float64(k)*float64(s.Cols)); err != nil {
		return nil, err
	}
	components := make([]coordinate, k*s.Cols)
	for i := range components {
		components[i] = coordinate{3 * r.Normal(), 0.5 + r.Float64(), r.Float64() - 0.5}
	}
	for range s.Rows {
		v := 0.0
		for _, c := range components[r.IntN(k)*s.Cols:][:s.Cols] {
			v = float64(c.carry*v) + float64(c.spread*r.Normal())
			a.Dense = append(a.Dense, c.mean+v)
		}
	}
	return set, nil
}

func (s Synthetic) width() int { return cmp.Or(s.PerRow, s.Cols) }

// begin checks s, and returns a set whose matrix has room for every row.
func (s Synthetic) begin(kind string) (*Set, *fmath.Rand, error) {
	switch {
	case s.Rows < 1 || s.Cols < 1 || s.PerRow < 0 || s.PerRow > s.Cols:
		return nil, nil, fmt.Errorf("synthetic data cannot have %s, %s and %s a row",
			wording.Count(s.Rows, "row", "rows"), wording.Count(s.Cols, "column", "columns"), wording.Count(s.PerRow, "non-zero", "non-zeros"))
	case !(math.Abs(s.Correlation) < 1):
		return nil, nil, fmt.Errorf("synthetic columns cannot have a correlation of %v", s.Correlation)
	case s.ClassCount != 0:
		return nil, nil, fmt.Errorf("synthetic data has a number of classes only for a loss of many, such as multinomial")
	case s.Ones && s.PerRow == 0:
		return nil, nil, fmt.Errorf("synthetic data of ones needs a number of non-zeros a row")
	case s.Cols > FreeColumns || s.Rows > MaxSynthetic/s.width():
		return nil, nil, fmt.Errorf("synthetic data is limited to %d columns and %d values", FreeColumns, MaxSynthetic)
	}
	a, size := &solvers.Matrix{Rows: s.Rows, Cols: s.Cols}, s.Rows*s.width()
	// A cell has an index or a value or both, a row a start and a response, and a column a coefficient.
	cell := 12.0
	if s.PerRow == 0 {
		cell = 8
	} else if s.Ones {
		cell = 4
	}
	what := "synthetic data of " + wording.Count(size, "value", "values")
	if err := memory.Need(what, cell*float64(size)+16*float64(s.Rows)+8*float64(s.Cols)); err != nil {
		return nil, nil, err
	}
	if s.PerRow == 0 {
		a.Dense = make([]float64, 0, size)
	} else {
		a.Start, a.Index = make([]int, 1, s.Rows+1), make([]int32, 0, size)
		if !s.Ones {
			a.Value = make([]float64, 0, size)
		}
	}
	recipe := fmt.Sprintf("synthetic-%s-%dx%d-%d-%t-%d", kind, s.Rows, s.Cols, s.PerRow, s.Ones, s.Seed)
	return &Set{A: a, FirstIndex: 1, recipe: recipe}, fmath.NewRand(s.Seed), nil
}

// addSparseRow appends a row whose columns are commonest just after the
// favourite and grow rarer from there, as words do.
func (s Synthetic) addSparseRow(a *solvers.Matrix, favourite int, r *fmath.Rand) {
	start := len(a.Index)
	for range s.PerRow {
		u := r.Float64()
		a.Index = append(a.Index, int32(u*u*u*float64(s.Cols-s.PerRow+1)))
		if !s.Ones {
			a.Value = append(a.Value, 0.5+r.Float64())
		}
	}
	row := a.Index[start:]
	slices.Sort(row)
	// Adding each index's rank makes them distinct.
	for k := range row {
		row[k] = int32((int(row[k]) + k + favourite) % s.Cols)
	}
	slices.Sort(row)
	a.Start = append(a.Start, len(a.Index))
}
