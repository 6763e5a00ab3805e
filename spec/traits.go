package spec

import (
	"slices"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
)

// Trait is something that a method does on every problem of a kind, and that check finds by experiment.
type Trait string

// The traits. docs/conformance.md explains each.
const (
	OffsetInvariant         Trait = "offset-invariant"
	FScaleInvariant         Trait = "f-scale-invariant"
	StrictlyFScaleInvariant Trait = "strictly-f-scale-invariant"
	OriginInvariant         Trait = "origin-invariant"
	XScaleInvariant         Trait = "x-scale-invariant"
	StrictlyXScaleInvariant Trait = "strictly-x-scale-invariant"
	OrderInvariant          Trait = "order-invariant"
	SignInvariant           Trait = "sign-invariant"
	RotationInvariant       Trait = "rotation-invariant"
	UnitInvariant           Trait = "unit-invariant"
	AffineInvariant         Trait = "affine-invariant"
	ScaleFreeStart          Trait = "scale-free-start"
	Descends                Trait = "descends"
	RestsAtMinimum          Trait = "rests-at-minimum"
	ExactOnParabola         Trait = "exact-on-parabola"
	SecantEquation          Trait = "secant-equation"
	QuadraticTermination    Trait = "quadratic-termination"
	SublinearRate           Trait = "sublinear-rate"
	LinearRate              Trait = "linear-rate"
	SuperlinearRate         Trait = "superlinear-rate"
	QuadraticRate           Trait = "quadratic-rate"
)

// AllTraits lists them in the order of reports.
var AllTraits = []Trait{
	OffsetInvariant, FScaleInvariant, StrictlyFScaleInvariant, OriginInvariant, XScaleInvariant, StrictlyXScaleInvariant,
	OrderInvariant, SignInvariant, RotationInvariant, UnitInvariant, AffineInvariant,
	ScaleFreeStart, Descends, RestsAtMinimum, ExactOnParabola, SecantEquation, QuadraticTermination,
	SublinearRate, LinearRate, SuperlinearRate, QuadraticRate,
}

// Claim is a trait that a spec says it has at its defaults.
type Claim struct {
	Trait Trait
	Pos   formula.Pos
}

var traitsSection = section{"traits", uninherited, "What optbench check must find of the method at its defaults. Remove those that a change gives up on purpose."}

// claimedTraits reads the traits that the spec's own file claims.
func (c *checker) claimedTraits() {
	names := formula.Map(AllTraits, func(trait Trait) string { return string(trait) })
	for _, n := range c.draft[len(c.draft)-1].Get("traits").List() {
		trait := Trait(n.Text())
		if c.sync(); !slices.Contains(AllTraits, trait) {
			fail(n.Pos, yamlfile.Hint(n.Text(), names), "there is no trait %q", trait)
		}
		if !slices.ContainsFunc(c.Claims, func(claim Claim) bool { return claim.Trait == trait }) {
			c.Claims = append(c.Claims, Claim{trait, n.Pos})
		}
	}
}

// Parent returns the spec that s extends, or nil. A file that is not whole without s gives an error.
func (s *Solver) Parent() (*Solver, error) {
	if s.parent == nil {
		return nil, nil
	}
	return s.parent()
}

// assumptions reads a list of them, or one.
func (c *checker) assumptions(n *yamlfile.Node) []string {
	return formula.Map(n.List(), func(item *yamlfile.Node) string {
		word := item.OneOf(Assumptions...)
		if word == "l2" && c.Driver == solvers.LineSearchDriver {
			fail(item.Pos, "assume strongly-convex, which is what the term gives it", "a line-search spec sees an L2 term only as a part of f")
		}
		return word
	})
}
