package solvers

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/solvers/rt/simd"
)

// Driver names the control flow that runs a spec's formulas.
type Driver string

// The drivers.
const (
	LineSearchDriver Driver = "line-search"
	RowsDriver       Driver = "rows"
	EMDriver         Driver = "em"
)

// MatrixLimit is the most memory, in bytes, that a solver's n×n matrices may take.
const MatrixLimit = 4 << 30

// Traits say which problems an algorithm can take.
type Traits struct {
	Driver Driver
	// L1 is set when the formulas handle an L1 term, Hessian when they read the
	// Hessian, and Equation when they solve equations instead of minimising.
	L1, Hessian, Equation bool
	// Accepts is set when the spec's acceptance test applies under every kind
	// of search, and not only under backtracking.
	Accepts bool
	// Matrices is the dense storage in units of n² values; a triangle is 0.5.
	Matrices float64
}

// Refuse says why the algorithm cannot take p with n unknowns, or returns nil.
func (t Traits) Refuse(p *Problem, n int) error {
	bytes := 8 * t.Matrices * float64(n) * float64(n)
	switch {
	case t.Driver == EMDriver && p.Mixture == nil:
		return errors.New("it fits only mixtures")
	case t.Driver != EMDriver && p.Mixture != nil:
		return errors.New("it cannot fit a mixture")
	case t.Equation && !p.Equation:
		return errors.New("it solves only scalar equations")
	case !t.Equation && p.Equation:
		return errors.New("it minimises, and this problem is an equation")
	case t.Driver == RowsDriver && p.Rows == nil:
		return errors.New("it needs a loss summed over rows of data")
	case p.L1 > 0 && !t.L1:
		return errors.New("it cannot handle an L1 term")
	case t.Hessian && p.Hessian == nil:
		return errors.New("it needs a Hessian")
	case bytes > MatrixLimit:
		return fmt.Errorf("its matrices for %d unknowns need %.1f GiB, past the limit of %d GiB",
			n, bytes/(1<<30), MatrixLimit>>30)
	}
	return nil
}

// Algorithm describes a compiled spec and makes solvers from it.
type Algorithm struct {
	Name, Doc string
	// Hash identifies the spec's content, with everything that it extends.
	Hash string
	Traits
	Params []Param
	// Build makes a solver from a valid value for every parameter.
	Build func(Values) (Solver, error)
	// Kernels lists both forms of its generated loops, for the conformance suite.
	Kernels []simd.Kernel
}

// New makes a solver with the given parameters, and defaults for the rest.
// A value is a number, or text as on the command line.
func (a *Algorithm) New(set map[string]any) (Solver, error) {
	values, err := Resolve(a.Params, set)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.Name, err)
	}
	return a.Build(values)
}

// Resolve checks set against params, and fills in the defaults.
func Resolve(params []Param, set map[string]any) (Values, error) {
	values := make(Values, len(params))
	var settable []string
	for _, p := range params {
		values[p.Name] = p.Default
		if !p.Pinned {
			settable = append(settable, p.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		i := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
		if i < 0 || params[i].Pinned {
			return nil, fmt.Errorf("no parameter %q can be set; the parameters are: %s", name, strings.Join(settable, ", "))
		}
		v, err := params[i].Parse(fmt.Sprint(set[name]))
		if err != nil {
			return nil, err
		}
		values[name] = v
	}
	return values, nil
}
