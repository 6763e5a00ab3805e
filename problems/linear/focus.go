package linear

import (
	"slices"

	"github.com/optbench/optbench/problems/linear/internal/certificate"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/precondition"
	"github.com/optbench/optbench/problems/linear/internal/screening"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers"
)

// focused returns the problem of o, which is m in any coordinates, with its stages. sets may be nil.
func focused(o *standardise.Form, m *objective.Model, sets *screening.Plan) *solvers.Problem {
	p := certified(o, m, certificate.Part{})
	if !o.Loss.Convex || o.Box().Bounded() || o.Penalty != nil {
		return p
	}
	if sets != nil {
		p.Screening = sets
	}
	if len(o.Live) < o.Unknowns() {
		p.Live = o.Live
	}
	// The last part is kept from one solve to the next.
	var kept []int
	var part *solvers.Problem
	p.Focus = func(coordinates []int) *solvers.Problem {
		if part == nil || !slices.Equal(kept, coordinates) {
			kept = slices.Clone(coordinates)
			some := &standardise.Form{Objective: o.Restrict(kept), Independent: o.Independent}
			part = certified(some, m, certificate.Part{Whole: o, Coordinates: kept})
			if !slices.Equal(kept, o.Live) { // Its optimum need not be the whole's.
				part = some.Problem()
			}
		}
		return part
	}
	return p
}

// certified returns o's problem. Its certifier is made when it is first needed.
func certified(o *standardise.Form, m *objective.Model, part certificate.Part) *solvers.Problem {
	p := o.Problem()
	if !certificate.Covers(&o.Model) {
		return p
	}
	var c *certificate.Certifier
	p.NoMinimum = func() bool { return c.NoMinimum() }
	p.Certify = func(at *solvers.Iterate, tol float64, last bool) float64 {
		if c == nil {
			c = certificate.New(o, m, part)
		}
		return c.Certify(at, tol, last)
	}
	if o.L1 == 0 && o.Penalty == nil {
		p.Preconditioning = precondition.New(o.Objective, p)
	}
	return p
}
