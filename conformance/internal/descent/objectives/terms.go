package objectives

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/internal/trace"
)

// Under returns the case with a shipped penalty, whose weight or radius is size, on all but the last free unknowns.
func (c Case) Under(name string, size float64, free int) Case {
	n, named := len(c.Start)-free, trace.Penalty{Name: name, Params: map[string]any{"radius": size}}
	defied := ""
	switch name {
	case "group-lasso":
		named.Params = map[string]any{"weight": size}
		for i := range n {
			named.Groups = append(named.Groups, float64(i/2))
		}
	case "mcp":
		// It bends down by 1/8, which is less than a Quadratic bends up.
		named.Params, defied = map[string]any{"weight": size, "gamma": 8}, "convex"
		c.Defies = append(slices.Clone(c.Defies), "strongly-convex")
	}
	penalty, err := named.New(n)
	if err != nil {
		panic(err)
	}
	c.Penalty, c.Unpenalised, c.Answer = penalty, nil, nil
	for i := range free {
		c.Unpenalised = append(c.Unpenalised, n+i)
	}
	return c.step(defied, "under", name, size, free)
}

// Aimed returns the quadratic of a family whose gradient at answer is minus slopes.
// That is the minimum under any convex term of which slopes is a subgradient there.
func Aimed(quadratic func(centre ...float64) Case, answer, slopes []float64) Case {
	n := len(answer)
	_, _, h := quadratic(answer...).Eval(answer)
	var shift mat.VecDense
	_ = shift.SolveVec(mat.NewDense(n, n, h), mat.NewVecDense(n, slopes)) // it is well-conditioned
	return quadratic(floats.AddTo(make([]float64, n), answer, shift.RawVector().Data)...)
}

// Between gives every unknown the same bounds, of which one may be infinite.
func (c Case) Between(lower, upper float64) Case {
	c.Lower, c.Upper, c.Answer = slices.Repeat([]float64{lower}, len(c.Start)), slices.Repeat([]float64{upper}, len(c.Start)), nil
	return c.step("", "between", lower, upper)
}

// Ranging gives one unknown of a case that has bounds on both sides a range of its own.
func (c Case) Ranging(i int, lower, upper float64) Case {
	c.Lower, c.Upper, c.Answer = slices.Clone(c.Lower), slices.Clone(c.Upper), nil
	c.Lower[i], c.Upper[i] = lower, upper
	return c.step("", "ranging", i, lower, upper)
}

// Boxed gives each unknown the bounds that it lacks, at ±size. It is for a size that leaves the answer inside.
func (c Case) Boxed(size float64) Case {
	open := c.Term
	c.Lower, c.Upper = nil, nil
	for i := range c.Start {
		lower, upper := open.Range(i)
		c.Lower, c.Upper = append(c.Lower, max(lower, -size)), append(c.Upper, min(upper, size))
	}
	return c.step("", "boxed", size)
}

// Confined returns the case within a box that holds its start and any known answer, unless it has a penalty or a box.
func (c Case) Confined() Case {
	if c.Penalty != nil || c.Compact() {
		return c
	}
	size := 2.0
	for _, v := range slices.Concat(c.Start, c.Answer) {
		if math.Abs(v) > size {
			size = math.Abs(v)
		}
	}
	return c.Boxed(math.Ceil(1.5 * size))
}

// Least tells solvers the least F.
func (c Case) Least(optimum float64) Case {
	c.Optimum = &optimum
	return c.step("", "least", optimum)
}

// WithOptimum returns the case with its Optimum, if that can be found.
func (c Case) WithOptimum() Case {
	if c.Optimum != nil || c.Answer == nil && !c.Meets([]string{"convex", "well-scaled"}) || c.Validate(len(c.Start)) != nil {
		return c
	}
	least := c.Objective(c.Minimiser())
	if math.IsNaN(least) || math.IsInf(least, 0) {
		return c
	}
	return c.Least(least)
}
