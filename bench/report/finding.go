package report

import (
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench/internal/rank"
)

// finding says who won the largest group of the main goal.
func (r *Report) finding() string {
	c := r.main()
	if c == nil {
		return say("unranked")
	}
	text := c.verdict(c.groups[0]) + c.members(c.groups[0])
	if len(c.groups) > 1 {
		text += say("apart", len(c.groups))
	}
	var winners []string
	for _, g := range c.groups[1:] {
		costs := c.costs[c.ranking()].Of(g)
		if _, won := costs.Challenger(costs.Standings()); won && !slices.Contains(winners, c.names[g.Solvers[0]]) {
			winners = append(winners, c.names[g.Solvers[0]])
		}
	}
	if winners != nil {
		text += say("winners", listed(winners))
	}
	return text
}

// verdict says who won a group, at what and by how much, or why nobody did.
func (c *contest) verdict(g rank.Group) string {
	m := c.ranking()
	costs, name := c.costs[m].Of(g), func(i int) string { return c.names[g.Solvers[i]] }
	standings := costs.Standings()
	first, solvers, scope := standings[0], len(g.Solvers), c.scope(g)
	successful := slices.DeleteFunc(slices.Clone(standings), func(s rank.Standing) bool { return s.Solved == 0 })
	rival, won := costs.Challenger(standings)
	switch {
	case len(successful) == 0:
		return say("unsolved", c.phrase(), scope)
	case solvers == 1:
		return say("alone", name(0), c.phrase(), scope, first.Solved)
	case len(successful) == 1:
		return say("sole", solvers, c.phrase(), scope, name(successful[0].Solver), successful[0].Solved)
	case rival < 0:
		return say("unpriced", c.phrase(), scope)
	}

	charged := costs.Charged()
	ratio, interval := rank.Mean(charged[rival], charged[first.Solver]), ""
	if ratio.Low < ratio.High {
		interval = say("interval", significant(ratio.Low), significant(ratio.High))
	}
	leader, cost := name(first.Solver), strings.ToLower(m.name)
	text := say("undecided", solvers, m.best, c.phrase(), scope, name(rival), Ratio(ratio.Centre), cost, leader, interval)
	if won {
		// One that does not report the cost was not beaten.
		priced := slices.DeleteFunc(slices.Clone(standings), func(s rank.Standing) bool { return math.IsNaN(s.Behind.Centre) })
		text = say("won", leader, m.best, len(priced), c.phrase(), scope, name(rival), Ratio(ratio.Centre), cost, interval)
	}
	second := standings[slices.IndexFunc(standings, func(s rank.Standing) bool { return s.Solver == rival })]
	if min(first.Solved, second.Solved) < len(g.Problems) {
		text += say("charged", leader, first.Solved, name(rival), second.Solved)
	}
	if c.flawed(g.Solvers[first.Solver]) {
		text += say("flawed", leader)
	}
	return text
}

func (r *Report) flawed(s int) bool {
	conforms := r.file.Solvers[s].Conforms
	return conforms != nil && !*conforms
}

// mostListed is how many names a sentence holds.
const mostListed = 8

func listed(names []string) string {
	if len(names) > mostListed {
		return say("more", strings.Join(names[:mostListed-1], ", "), len(names)-mostListed+1)
	}
	return strings.Join(names, ", ")
}

// members names a group's problems, unless it has one or all.
func (c *contest) members(g rank.Group) string {
	var in, out []string
	for _, p := range c.field().Problems {
		if slices.Contains(g.Problems, p) {
			in = append(in, c.problems[p].Name)
		} else {
			out = append(out, c.problems[p].Name)
		}
	}
	switch {
	case len(in) == 1 || len(out) == 0:
		return ""
	case len(in) > mostListed && len(out) < len(in):
		return say("allBut", listed(out))
	}
	return say("members", listed(in))
}
