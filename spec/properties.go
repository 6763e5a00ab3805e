package spec

import (
	"errors"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
)

// Property is a claim that must hold in every iteration.
type Property struct {
	Name string
	// Claim is checked and expanded. Brief is the same with the names in Where still standing.
	Claim, Brief *formula.Expr
	Where        []*formula.Stmt
	// Assumes limits the problems on which the claim is tested.
	Assumes []string
	// Inherited says that the claim stands in a spec that this one extends.
	Inherited bool
	// Entries says that the claim reads entries of the
	// history, and so says nothing while that is empty.
	Entries bool
	// BeforeStep marks a claim about the direction alone, which is tested
	// before the update.
	BeforeStep bool
}

func (p Property) String() string {
	text := p.Brief.String()
	for i, s := range p.Where {
		text += [...]string{", where ", "; "}[min(i, 1)] + s.String()
	}
	return text
}

// claimOf returns the formula of an entry under properties, which stands alone or under "claim".
func claimOf(n *yamlfile.Node) *yamlfile.Node {
	if n.Kind == yamlfile.Mapping {
		return n.Allow("claim", "where", "optional", "assumes").Need("claim")
	}
	return n
}

// properties checks the spec's claims in the present scope, once all that is compiled has been checked.
func (c *checker) properties() {
	if c.factorises {
		c.Matrices += 2 // the system and its factors
	}
	c.within.claim = true
	for _, n := range c.named("properties") {
		if !validName(n.Key) {
			fail(n.KeyPos, nameRule, "%q cannot be a property's name", n.Key)
		}
		p := c.property(n)
		if n.Kind == yamlfile.Mapping && n.Get("optional").Bool() {
			if fault, faulty := errors.AsType[*formula.Error](c.tryClaim(p.Claim)); faulty {
				c.note("the optional property %s is left out: %s", p.Name, fault.Msg)
				continue
			}
		} else {
			c.refuseOrphan(p)
			c.claim(p.Claim)
		}
		p.Entries = slices.ContainsFunc(formula.Nodes(p.Claim), func(e *formula.Expr) bool {
			return e.Op == formula.Index || slices.Contains(e.Axes[:], formula.Entries)
		})
		c.Properties = append(c.Properties, p)
	}
}

// property reads an entry under properties, and does not yet check it.
func (c *checker) property(n *yamlfile.Node) Property {
	p := Property{Name: n.Key, Brief: c.expand(c.parse(claimOf(n))), Inherited: n.Pos.Source != c.ownSource()}
	if p.Claim = p.Brief; n.Kind == yamlfile.Mapping {
		p.Where, p.Assumes = n.Get("where").Block(), c.assumptions(n.Get("assumes"))
		c.sync()
	}
	if p.Assumes != nil && c.Driver == solvers.EMDriver {
		fail(n.Get("assumes").KeyPos, "", "assumes speaks of functions to minimise, and says nothing of a mixture")
	}
	for _, s := range slices.Backward(p.Where) {
		if s.Kind != formula.Assign || s.Target.Op != formula.Name {
			fail(s.Pos, "write name = formula", "where holds only names for parts of the claim")
		}
		refusePrivate(s.Value)
		p.Claim = c.expand(formula.Substitute(p.Claim, map[string]*formula.Expr{s.Target.Name: s.Value}))
	}
	return p
}

// tryClaim is claim for a property that may not fit the spec's names.
func (c *checker) tryClaim(e *formula.Expr) (err error) {
	defer formula.Catch(&err)
	c.claim(e)
	return nil
}

// refuseOrphan explains an inherited property that reads a name which the spec no longer assigns.
func (c *checker) refuseOrphan(p Property) {
	if !p.Inherited {
		return
	}
	formula.Walk(p.Claim, func(e *formula.Expr) bool {
		_, constant := Constants[e.Name]
		choice := slices.ContainsFunc(c.Params, func(p solvers.Param) bool {
			return slices.ContainsFunc(p.Choices, func(word string) bool { return slices.Contains(strings.Split(word, "-"), e.Name) })
		})
		if (e.Op == formula.Name || e.Op == formula.Index) && c.symbols[e.Name] == nil && !constant && !choice {
			fail(e.Pos, "assign "+e.Name+", or restate the property, or drop it with properties: {"+p.Name+": null}",
				"%s inherits the property %s, but has no %s", c.ownSource().Name, p.Name, e.Name)
		}
		return e.Op != formula.Index
	})
}

// claim is shape for a property, where == compares whole vectors or matrices
// unless a function or cases enclose it.
func (c *checker) claim(e *formula.Expr) {
	switch {
	case e.Op == formula.And || e.Op == formula.Or || e.Op == formula.Not:
		for _, a := range e.Args {
			c.claim(a)
		}
	case e.Op == formula.Equal && !c.choice(e):
		if a, b := c.shape(e.Args[0]), c.shape(e.Args[1]); a != formula.Matrix || b != formula.Matrix {
			elementwise(e, e.Args...)
		}
		sameAxes(e, e.Args)
	default:
		c.shape(e)
		oneTruth(e, "a property")
	}
	e.Shape = formula.Truth
}

// old checks old(v), which in a claim is the state v as the iteration found it.
func (c *checker) old(e *formula.Expr) formula.Shape {
	if len(e.Args) != 1 || e.Args[0].Op != formula.Name || c.symbols[e.Args[0].Name].role != state {
		fail(e.Pos, "", "old takes the name of a piece of state")
	}
	return e.Args[0].Shape
}
