package conformance

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/em"
	"github.com/optbench/optbench/conformance/internal/recipe"
	"github.com/optbench/optbench/conformance/internal/rows/models"
	"github.com/optbench/optbench/solvers"
)

// IsProblemName reports whether name has the form of a Failure's Problem.
func IsProblemName(name string) bool { return strings.HasPrefix(name, recipe.Prefix) }

// Problem makes the problem that a Failure names, with its start, which is nil for a mixture.
func Problem(name string) (p *solvers.Problem, start []float64, err error) {
	switch {
	case objectives.Book.Starts(name):
		c, err := objectives.Book.Follow(name)
		if err != nil {
			return nil, nil, err
		}
		return c.Problem(func([]float64) {}), c.Start, nil
	case models.Book.Starts(name):
		c, err := models.Book.Follow(name)
		if err != nil {
			return nil, nil, err
		}
		return c.Problem(), c.Start, nil
	case em.Book.Starts(name):
		c, err := em.Book.Follow(name)
		if err != nil {
			return nil, nil, err
		}
		return &solvers.Problem{Mixture: c.Mixture()}, nil, nil
	}
	return nil, nil, fmt.Errorf("optbench check has no problem named %s; copy the name whole from its report", name)
}
