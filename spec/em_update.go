package spec

import (
	"maps"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
)

// update checks the formulas that choose the next point. They work on the whole
// of x, as a line-search spec's do, and so have a scope of their own.
func (m *mixture) update(params map[string]*symbol) {
	if len(m.parts("update")) == 0 {
		for _, key := range []string{"state", "history"} {
			if len(m.get(key).Entries()) > 0 {
				fail(m.get(key).KeyPos, "a component's parameters belong under component", "only update reads the %s, and the spec has none", key)
			}
		}
		return
	}
	const scalar, vector = formula.Scalar, formula.Vector
	c := newChecker(solverKind)
	c.draft, c.defined, c.read, c.usage = m.draft, m.defined, m.read, m.usage
	c.Driver, c.Params, c.Rounds = m.Driver, m.Params, m.Rounds
	maps.Copy(c.symbols, params)
	for _, p := range m.Params {
		c.show(p.Name)
	}
	c.reserve(fixed, vector, "supplied by the driver", "x")
	c.reserve(fixed, scalar, "supplied by the driver", "f", "n")
	c.reserve(fixed, scalar, "the count of iterations, known in update", "k")
	c.reserve(probe, scalar, "a function that the driver supplies to update", "value")
	c.reserve(probe, vector, "a function that the driver supplies to update", "em")
	c.reserve(local, vector, "the next point, which update must assign on every path", "x_new")
	c.show("x", "f", "n")
	reset := c.state()
	c.history()
	c.show("k", "value", "em")
	c.updating = true
	body := c.statements("update")
	if !c.ready["x_new"] {
		fail(c.get("update").KeyPos, "for a plain step, write x_new = em(x)", "update must assign x_new on every path")
	}
	m.Blocks = append(m.Blocks, Block{"reset", reset}, Block{"update", body})
	m.Carried, m.History, m.Matrices = c.State, c.History, c.Matrices
}

// Updater returns an EM spec's choice of the next point, as a spec of its own with the blocks reset and update, or nil.
func (s *Solver) Updater() *Solver {
	if s.Driver != solvers.EMDriver || s.Block("update") == nil {
		return nil
	}
	return &Solver{
		Name: s.Name, Params: s.Params, Rounds: s.Rounds, State: s.Carried, History: s.History,
		Blocks: []Block{{"reset", s.Block("reset")}, {"update", s.Block("update")}},
	}
}
