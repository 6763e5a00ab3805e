package gate

import (
	"cmp"
	"regexp"

	"github.com/optbench/optbench/bench/results"
)

// pair is one benchmark in the two files. Either side may be nil.
type pair struct {
	name          string
	before, after *results.Series
}

var gomaxprocs = regexp.MustCompile(`-\d+$`)

// match pairs benchmarks by package and name. What is left is paired without
// the package, and then without GOMAXPROCS, wherever that is unambiguous: a
// filtered log or a bigger machine must not make every row vanish.
func match(before, after []*results.Series) []pair {
	partner := map[*results.Series]*results.Series{}
	for _, key := range []func(*results.Series) string{
		func(s *results.Series) string { return s.Package + " " + s.Name },
		func(s *results.Series) string { return s.Name },
		func(s *results.Series) string { return s.Package + " " + gomaxprocs.ReplaceAllString(s.Name, "") },
	} {
		group := func(list []*results.Series) map[string][]*results.Series {
			groups := map[string][]*results.Series{}
			for _, s := range list {
				groups[key(s)] = append(groups[key(s)], s)
			}
			return groups
		}
		news := group(after)
		for k, olds := range group(before) {
			if len(olds) == 1 && len(news[k]) == 1 && partner[olds[0]] == nil && partner[news[k][0]] == nil {
				partner[olds[0]], partner[news[k][0]] = news[k][0], olds[0]
			}
		}
	}

	var pairs []pair
	for _, s := range before {
		pairs = append(pairs, pair{s.Name, s, partner[s]})
	}
	for _, s := range after {
		if partner[s] == nil {
			pairs = append(pairs, pair{s.Name, nil, s})
		}
	}
	uses := map[string]int{}
	for _, p := range pairs {
		uses[p.name]++
	}
	for i, p := range pairs {
		if uses[p.name] > 1 {
			pairs[i].name = cmp.Or(p.before, p.after).Package + "." + p.name
		}
	}
	return pairs
}
