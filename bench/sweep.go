package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/solvers"
)

// maxSweep bounds the contestants that one choice may become.
const maxSweep = 1000

// sweep returns a choice for each value of the parameter. If there are several, each is named after its value.
func (c Choice) sweep(param string, values []string) (swept []Choice) {
	for _, value := range values {
		one := c
		one.Solver, one.Set = cmp.Or(c.Solver, c.Name), maps.Clone(c.Set)
		if one.Set == nil {
			one.Set = map[string]any{}
		}
		if one.Set[param] = value; len(values) > 1 {
			one.Name = fmt.Sprintf("%s:%s=%s", c.Name, param, value)
		}
		swept = append(swept, one)
	}
	return swept
}

// Sweep reads "NAME=V1,V2,…", and replaces each of the suite's solvers that has
// that parameter by one for each value. A declared peer is taken to have it.
func (l *Lab) Sweep(s *Suite, setting string) error {
	param, list, found := strings.Cut(setting, "=")
	values := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	if !found || len(values) == 0 || len(slices.Compact(slices.Sorted(slices.Values(values)))) < len(values) {
		return fmt.Errorf("a sweep is NAME=VALUE, or distinct values with commas between; not %q", setting)
	}
	has := func(c Choice) bool {
		var params []solvers.Param
		c.Solver = cmp.Or(c.Solver, c.Name)
		switch contestant, err := l.contestant(c.Solver, s.Peers); contestant := contestant.(type) {
		case native:
			if err == nil {
				params = contestant.Params
			}
		case gonum:
			params = contestant.params
		}
		return s.declared(c) != nil || slices.ContainsFunc(params, func(p solvers.Param) bool { return p.Name == param && !p.Pinned })
	}
	used := false
	for i := range s.Entries {
		var all []Choice
		for _, c := range orList(s.Entries[i].Solvers, s.Solvers, l.everyone()) {
			if !has(c) {
				all = append(all, c)
			} else if all, used = append(all, c.sweep(param, values)...), true; len(all) > maxSweep {
				return fmt.Errorf("the sweeps make over %d contestants", maxSweep)
			}
		}
		s.Entries[i].Solvers = all
	}
	if s.Solvers = nil; !used {
		return fmt.Errorf("none of the solvers has a parameter %q to set", param)
	}
	return nil
}
