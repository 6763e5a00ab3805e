package solvers

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Values maps each parameter to its number, or to the index of its choice.
type Values map[string]float64

// Param is one of a spec's parameters.
type Param struct {
	Name, Doc string
	// Default is a number, or an index into Choices.
	Default float64
	Choices []string
	Integer bool
	// Pinned parameters were fixed at Default when the spec was compiled.
	Pinned bool
	// Dormant marks a parameter of the driver that the spec, as written, has no part in.
	Dormant bool
	Bounds  []Bound
}

// Bound requires "value Relation Limit", where Relation is <, <=, > or >=.
type Bound struct {
	Relation string
	Limit    float64
}

func (b Bound) holds(v float64) bool {
	if v == b.Limit {
		return strings.HasSuffix(b.Relation, "=")
	}
	return (v < b.Limit) == strings.HasPrefix(b.Relation, "<")
}

// Parse turns text into a valid value of p.
func (p Param) Parse(text string) (float64, error) {
	if p.Choices != nil {
		i := slices.Index(p.Choices, text)
		if i < 0 {
			return 0, fmt.Errorf("%s must be one of %s, not %q", p.Name, strings.Join(p.Choices, ", "), text)
		}
		return float64(i), nil
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || !fmath.Finite(v) {
		return 0, fmt.Errorf("%s must be a finite number, not %q", p.Name, text)
	}
	if p.Integer && (v != math.Trunc(v) || math.Abs(v) > math.MaxInt32) {
		return 0, fmt.Errorf("%s must be a whole number below 2^31, not %s", p.Name, text)
	}
	for _, b := range p.Bounds {
		if !b.holds(v) {
			return 0, fmt.Errorf("%s must be %s %v, not %s", p.Name, b.Relation, b.Limit, text)
		}
	}
	return v, nil
}

// Format is the inverse of Parse.
func (p Param) Format(v float64) string {
	if p.Choices != nil {
		return p.Choices[int(v)]
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
