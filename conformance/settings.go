package conformance

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/fmath"
	"github.com/optbench/optbench/spec"
)

// setting is a spec's parameters, and the change that made them.
type setting struct {
	values solvers.Values
	change string
}

func (s setting) suffix() string {
	if s.change == "" {
		return ""
	}
	return ", with " + s.change
}

// alternatives returns base with p at each of its choices, or at each of the
// numbers that it allows.
func alternatives(base solvers.Values, p solvers.Param, numbers ...float64) (settings []setting) {
	texts := slices.Clone(p.Choices)
	if texts == nil {
		for _, v := range numbers {
			texts = append(texts, strconv.FormatFloat(v, 'g', -1, 64))
		}
	}
	for _, text := range texts {
		if v, err := p.Parse(text); err == nil && !p.Pinned && v != base[p.Name] {
			values := maps.Clone(base)
			values[p.Name] = v
			settings = append(settings, setting{values, p.Name + "=" + text})
		}
	}
	return settings
}

// variations changes each parameter that s shares with other, one at a time and
// then many at once. A threshold such as 1e-14 decides nothing until it is made large.
func variations(s *spec.Solver, base solvers.Values, other *spec.Solver, seed uint64) (settings []setting) {
	random, mixed := fmath.NewRand(seed), make([]setting, 4)
	for i := range mixed {
		mixed[i].values = maps.Clone(base)
	}
	for _, p := range s.Params {
		if !settable(other, p.Name) {
			continue
		}
		found := alternatives(base, p, 0.3, 0.7)
		if found == nil {
			found = alternatives(base, p, 1, 2, 5)
		}
		settings = append(settings, found...)
		for i := range mixed {
			if pick := random.IntN(2*len(found) + 1); pick < 2*len(found) {
				mixed[i].values[p.Name] = found[pick/2].values[p.Name]
				mixed[i].change = strings.TrimSpace(mixed[i].change + " " + found[pick/2].change)
			}
		}
	}
	return append(settings, mixed...)
}
