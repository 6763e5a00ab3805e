package evidence

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/spec"
)

// Character is what experiments have shown of the spec that an implementation was made from.
type Character struct {
	// Traits are those that it has, and Unexamined says why any that it may have are not among them.
	Traits     []spec.Trait          `json:"traits"`
	Unexamined map[spec.Trait]string `json:"unexamined,omitempty"`
	// Lost are those that it lacks and the spec ComparedWith has. Losses says more of each.
	ComparedWith string              `json:"compared_with,omitempty"`
	Lost         []spec.Trait        `json:"lost,omitempty"`
	Losses       map[spec.Trait]Loss `json:"losses,omitempty"`
}

// Loss is the experiment that showed a trait to be lacking and, where units show it, the formula to blame.
type Loss struct {
	Why     string   `json:"why"`
	Formula *Formula `json:"formula,omitempty"`
}

// wording holds each trait's part of a sentence, and the traits that it goes without saying beside.
var wording = map[spec.Trait]struct {
	text    string
	implied []spec.Trait
}{
	spec.OffsetInvariant:         {text: "a constant added to f"},
	spec.FScaleInvariant:         {text: "f's scale (but for a guard or a search)"},
	spec.StrictlyFScaleInvariant: {"f's scale", []spec.Trait{spec.FScaleInvariant}},
	spec.OriginInvariant:         {text: "the origin"},
	spec.XScaleInvariant:         {text: "x's scale (but for a guard or a search)"},
	spec.StrictlyXScaleInvariant: {"x's scale", []spec.Trait{spec.XScaleInvariant}},
	spec.OrderInvariant:          {text: "the unknowns' order"},
	spec.SignInvariant:           {text: "the unknowns' signs"},
	spec.RotationInvariant:       {"a rotation", []spec.Trait{spec.OrderInvariant, spec.SignInvariant}},
	spec.UnitInvariant:           {text: "each unknown's unit"},
	spec.AffineInvariant:         {"any linear map", []spec.Trait{spec.RotationInvariant, spec.UnitInvariant}},
	spec.ScaleFreeStart:          {text: "needs no scale to start from"},
	spec.Descends:                {text: "starts each step downhill"},
	spec.RestsAtMinimum:          {text: "rests at a minimum"},
	spec.ExactOnParabola:         {text: "solves a parabola in its second step"},
	spec.SecantEquation:          {"keeps the secant equation", []spec.Trait{spec.ExactOnParabola}},
	spec.QuadraticTermination:    {text: "ends in n steps on a quadratic"},
	spec.SublinearRate:           {text: "sublinear"},
	spec.LinearRate:              {"linear", []spec.Trait{spec.SublinearRate}},
	spec.SuperlinearRate:         {"superlinear", []spec.Trait{spec.LinearRate}},
	spec.QuadraticRate:           {"quadratic", []spec.Trait{spec.SuperlinearRate}},
}

// said returns the words for those traits, from first to last, that the method has and no other implies.
func (c Character) said(first, last spec.Trait) (words []string) {
	for _, trait := range spec.AllTraits[slices.Index(spec.AllTraits, first) : slices.Index(spec.AllTraits, last)+1] {
		implies := func(other spec.Trait) bool { return slices.Contains(wording[other].implied, trait) }
		if slices.Contains(c.Traits, trait) && !slices.ContainsFunc(c.Traits, implies) {
			words = append(words, wording[trait].text)
		}
	}
	return words
}

// lines describes the method in plain sentences.
func (c Character) lines() (lines []string) {
	if words := c.said(spec.OffsetInvariant, spec.AffineInvariant); words != nil {
		lines = append(lines, "Its steps do not depend on "+listed(words, "or")+".")
	}
	if words := c.said(spec.ScaleFreeStart, spec.QuadraticTermination); words != nil {
		lines = append(lines, "It "+listed(words, "and")+".")
	}
	if c.lacks(spec.RestsAtMinimum) {
		lines = append(lines, "It does not rest at a minimum.")
	}
	if words := c.said(spec.SublinearRate, spec.QuadraticRate); words != nil {
		lines = append(lines, "Its rate is "+words[0]+".")
	} else if c.lacks(spec.SublinearRate) {
		lines = append(lines, "It does not converge to a well-conditioned minimum.")
	}
	reasons := map[string][]string{}
	for _, trait := range spec.AllTraits {
		if why := c.Unexamined[trait]; why != "" {
			reasons[why] = append(reasons[why], string(trait))
		}
	}
	for _, why := range slices.Sorted(maps.Keys(reasons)) {
		if len(reasons[why]) == len(spec.AllTraits) {
			reasons[why] = []string{"any trait"}
		}
		lines = append(lines, fmt.Sprintf("Not examined: %s (%s).", strings.Join(reasons[why], ", "), why))
	}
	return lines
}

func (c Character) lacks(trait spec.Trait) bool {
	return c.Unexamined != nil && c.Unexamined[trait] == "" && !slices.Contains(c.Traits, trait)
}

// lostLines names each lost trait, unless it goes with a weaker one.
func (c Character) lostLines() (lines []string) {
	for _, trait := range c.Lost {
		if slices.ContainsFunc(wording[trait].implied, func(weaker spec.Trait) bool { return slices.Contains(c.Lost, weaker) }) {
			continue
		}
		loss := c.Losses[trait]
		lines = append(lines, fmt.Sprintf("lost %s, which %s has: %s", trait, c.ComparedWith, loss.Why))
		if loss.Formula != nil {
			lines = append(lines, "  units disagree in "+loss.Formula.String())
		}
	}
	return lines
}

func listed(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return words[0]
}
