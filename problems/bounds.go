package problems

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/optbench/optbench/solvers"
)

// Bounds are those of one side: a number for each unknown, or one for all. An
// infinity is no bound. A linear model's may leave out the intercept, which is then free.
// With many classes, a number may also serve all of a column's coefficients.
type Bounds []float64

// MarshalJSON writes the numbers as text, since JSON has no infinity.
func (b Bounds) MarshalJSON() ([]byte, error) {
	texts := make([]string, len(b))
	for i, v := range b {
		texts[i] = strconv.FormatFloat(v, 'g', -1, 64)
	}
	return json.Marshal(texts)
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (b *Bounds) UnmarshalJSON(data []byte) error {
	var texts []string
	err := json.Unmarshal(data, &texts)
	*b = nil
	for _, text := range texts {
		v, fault := strconv.ParseFloat(text, 64)
		*b, err = append(*b, v), errors.Join(err, fault)
	}
	return err
}

func (r Request) bounded() bool { return r.Lower != nil || r.Upper != nil }

// excludesZero reports whether some unknown may not be 0, as those of empty columns are taken to be.
func (r Request) excludesZero() bool {
	return slices.ContainsFunc(r.Lower, func(v float64) bool { return v > 0 }) || slices.ContainsFunc(r.Upper, func(v float64) bool { return v < 0 })
}

// bound gives box the request's bounds, on each side for which it has them.
func (in *Instance) bound(r Request, box *solvers.Problem) error {
	n := len(in.Start)
	for _, side := range []struct {
		name   string
		given  Bounds
		bounds *[]float64
		none   float64
	}{{"lower", r.Lower, &box.Lower, math.Inf(-1)}, {"upper", r.Upper, &box.Upper, math.Inf(1)}} {
		if side.given == nil {
			continue
		}
		*side.bounds = in.forEachUnknown(side.given, side.none)
		if *side.bounds == nil {
			return fmt.Errorf("there are %d %s bounds, but the problem has %d unknowns", len(side.given), side.name, n+in.LeftOut())
		}
	}
	err := box.Term().Validate(n)
	if crossed, ok := errors.AsType[*solvers.CrossedBounds](err); ok {
		return errors.New(crossed.About(in.CoordinateName(crossed.Coordinate)))
	}
	return err
}

// forEachUnknown returns the bounds in full, or nil if they are of no length that fits. none is no bound.
func (in *Instance) forEachUnknown(given Bounds, none float64) []float64 {
	n := len(in.Start)
	if len(given) == 1 {
		return slices.Repeat(given, n)
	}
	for _, listed := range [][]float64{slices.Clone(given), forEachClass(given, in.Scores())} {
		if all := in.Narrow(listed); len(all) == n {
			return all
		}
		all := in.Narrow(append(listed, slices.Repeat([]float64{none}, in.Scores())...))
		if len(all) == n && in.Model != nil && in.Model.Intercept {
			return all
		}
	}
	return nil
}

// arrange puts the numbers that came from tables in the order of the unknowns' names.
func (r *Request) arrange(names []string) error {
	for _, list := range []struct {
		key     string
		numbers *[]float64
	}{{"lower", (*[]float64)(&r.Lower)}, {"upper", (*[]float64)(&r.Upper)}, {"groups", &r.Groups}} {
		table := r.Tables[list.key]
		if table == nil {
			continue
		}
		arranged, err := table.ByName(names)
		if err != nil {
			return fmt.Errorf("the table for %s: %w", list.key, err)
		}
		*list.numbers = arranged
	}
	return nil
}
