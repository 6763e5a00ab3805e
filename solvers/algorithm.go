package solvers

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/optbench/optbench/solvers/rt/simd"
)

// Driver names the control flow that runs a spec's formulas.
type Driver string

// The drivers.
const (
	LineSearchDriver  Driver = "line-search"
	RowsDriver        Driver = "rows"
	EMDriver          Driver = "em"
	CoordinatesDriver Driver = "coordinates"
)

// MatrixLimit is the most memory, in bytes, that a solver's n×n matrices may take.
const MatrixLimit = 4 << 30

// Traits say which problems an algorithm can take.
type Traits struct {
	Driver Driver
	// L1 is set when the formulas handle an L1 term, and Bounds when they heed bounds.
	L1, Bounds bool
	// Penalties is set when they take a Penalty, and SetsOnly when that must be a set. Compact says that they need a bounded one.
	// Separable says that they need a sum over the coordinates.
	Penalties, SetsOnly, Compact, Separable bool
	// Ridge says that they need an L2 term on every coordinate, Optimum that they read the least F, and Conjugate the loss's conjugate.
	Ridge, Optimum, Conjugate bool
	// Smoothness is set when a line-search spec reads it, Draws when the formulas take random numbers, and Reports when they report another point than x.
	Smoothness, Draws, Reports bool
	// InnerCoordinates is set when a coordinates spec solves their subproblems, which needs rows of data or the whole Hessian.
	InnerCoordinates bool
	// NullSteps is set when a step may leave x where it is while the state moves. SkipsGradient says that no formula reads the gradient at x.
	NullSteps, SkipsGradient bool
	// Monotone is set when a coordinate's step is the same function of its slope in every pass, and a monotone one.
	Monotone bool
	// Hessian is set when they need the whole Hessian, or an equation's whole
	// Jacobian, and HessianProducts when they only multiply vectors by the Hessian.
	Hessian, HessianProducts bool
	// Residuals is set when they read the residuals or their Jacobian, and
	// Jacobian when products with that are not enough.
	Residuals, Jacobian bool
	// Equation is set when they solve an equation instead of minimising, and
	// Systems when there may be several.
	Equation, Systems bool
	// Accepts is set when the spec's acceptance test applies under every kind
	// of search, and not only under backtracking.
	Accepts bool
	// Wolfe is set when the spec, as written, can ask for a Wolfe search.
	Wolfe bool
	// ReadsGradient is set when accept or reject reads g_new, and Redirects
	// when reject changes the state.
	ReadsGradient, Redirects bool
	// Epochs and Weighs are set when a rows spec has the sections epoch and row. Probes, Losses
	// and Norms are set when it reads the batch at other points, its loss, and its rows' norms.
	Epochs, Weighs, Probes, Losses, Norms bool
	// Kept is the number of scalars that it keeps for each row, or each coordinate.
	Kept int
	// WrittenSearch is the choice of the parameter search that changes nothing. It is set only with SkipsGradient.
	WrittenSearch int
	// Hides lists, with spaces between, the driver's parameters whose names the spec has its own use for.
	Hides string
	// Matrices is the dense storage in units of n² values; a triangle is 0.5.
	Matrices float64
}

// SecondOrder reports whether the formulas read the Hessian in any way.
func (t Traits) SecondOrder() bool { return t.Hessian || t.HessianProducts }

// matrixBytes is the memory that the matrices take for p with n unknowns. The
// Jacobian is held at the iterate and at a trial point.
func (t Traits) matrixBytes(p *Problem, n int) float64 {
	cells := float64(t.Matrices * float64(n) * float64(n))
	if t.InnerCoordinates && p.Rows == nil {
		cells += float64(2 * float64(n) * float64(n))
	} else if t.HessianProducts && p.HessianProduct == nil {
		cells += float64(float64(n) * float64(n))
	}
	if r := p.Residuals; r != nil && (t.Jacobian && !r.Streams() || !t.Jacobian && t.Residuals && r.Product == nil) {
		cells += float64(2 * float64(r.Count) * float64(n))
	}
	return float64(8 * cells)
}

// Refuse says why the algorithm cannot take p with n unknowns, or returns nil.
func (t Traits) Refuse(p *Problem, n int) error {
	bytes := t.matrixBytes(p, n)
	switch {
	case t.Driver == EMDriver && p.Mixture == nil:
		return errors.New("it fits only mixtures")
	case t.Driver != EMDriver && p.Mixture != nil:
		return errors.New("it cannot fit a mixture")
	case t.Systems && !p.Equation:
		return errors.New("it solves only equations")
	case t.Equation && !t.Systems && (!p.Equation || n > 1):
		return errors.New("it solves only scalar equations")
	case !t.Equation && p.Equation:
		return errors.New("it minimises, and this problem is an equation")
	case t.Losses && p.Rows != nil && p.Rows.Loss == nil:
		return errors.New("it needs each row's Loss")
	case p.Batches != nil && (t.Weighs || t.Norms || t.Conjugate || t.Ridge || t.Driver == CoordinatesDriver):
		return errors.New("it needs a loss with one score for each row")
	case t.Driver == CoordinatesDriver && p.Rows == nil && p.Quadratic == nil:
		return errors.New("it needs a linear model")
	case t.Conjugate && (p.Rows == nil || p.Rows.Conjugate == nil):
		return errors.New("it needs a linear model whose loss states its conjugate")
	case t.Ridge && (p.Rows == nil || p.Rows.L2 == 0 || p.Rows.Intercept):
		return errors.New("it needs a linear model with an L2 term and no intercept")
	case t.Optimum && p.Optimum == nil:
		return errors.New("it reads the optimum, which is not known")
	case p.Penalty != nil && !t.Penalties:
		return errors.New("it cannot handle a penalty")
	case p.Penalty != nil && t.SetsOnly && !p.Penalty.Set:
		return errors.New("it takes sets, and no other penalty")
	case p.Penalty != nil && t.Separable && p.Penalty.ProxOfOne == nil:
		return errors.New("it needs a penalty that is a sum over the coordinates")
	case t.Compact && !p.Term().Compact():
		return errors.New("it needs a bounded set that holds every unknown, so no free intercept")
	case p.L1 > 0 && !t.L1:
		return errors.New("it cannot handle an L1 term")
	case !t.Bounds && p.Term().Bounded():
		return errors.New("it ignores bounds")
	case t.Residuals && !t.Equation && p.Residuals == nil:
		return errors.New("it needs a sum of squares, given as residuals or a model")
	case t.SecondOrder() && !t.Equation && p.Hessian == nil && p.HessianProduct == nil:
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

// Given returns the fields of a generated Params that its user has set: all of
// them if it is complete, and otherwise those that are not zero.
func Given(fields map[string]any, complete bool) map[string]any {
	maps.DeleteFunc(fields, func(_ string, value any) bool { return !complete && reflect.ValueOf(value).IsZero() })
	return fields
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

// Footprint estimates the memory of a solve.
type Footprint struct {
	// Bytes is what the solver allocates, and Unknowns the length of its x.
	Bytes    float64
	Unknowns int
}

// Footprint estimates what a solver with the given parameters needs for p,
// without allocating it. Of a solver that is written by hand, it knows only
// the Traits, unless that has a method Footprint(p, start, threads).
func (a *Algorithm) Footprint(set map[string]any, p *Problem, start []float64, threads int) (Footprint, error) {
	solver, err := a.New(set)
	if err != nil {
		return Footprint{}, err
	}
	need := Footprint{Unknowns: len(start)}
	if s, ok := solver.(interface {
		Footprint(*Problem, []float64, int) Footprint
	}); ok {
		need = s.Footprint(p, start, threads)
	}
	need.Bytes += a.matrixBytes(p, len(start))
	return need, nil
}
