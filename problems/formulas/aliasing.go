package formulas

import (
	"math"
	"slices"

	"github.com/optbench/optbench/problems/formulas/compiled"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec/formula"
)

// Periodic reports whether the problem's formulas have a sine, a cosine or a tangent.
func (in *Instance) Periodic() (found bool) {
	visit := func(e *formula.Expr) bool {
		found = found || e.Op == formula.Call && (e.Name == "sin" || e.Name == "cos" || e.Name == "tan")
		return !found
	}
	if in.spec != nil {
		formula.Walk(in.spec.Objective, visit)
		for _, v := range in.spec.Values {
			formula.Walk(v.Value, visit)
		}
	}
	return found
}

// Aliased returns a test of whether a periodic model turns through more than half a cycle between neighbouring
// rows, of which the whole data has the given number. A slower one then fits evenly spaced rows exactly as well. It returns nil for other problems.
func (in *Instance) Aliased(rows int) func(x []float64) bool {
	if !in.Periodic() || in.spec.Residuals == nil || len(in.Response()) != in.Problem.Residuals.Count {
		return nil
	}
	// The model's slope comes from moving each predictor by this share of the mean gap between
	// rows. Equal moves would have aliases of their own, so they vary, about a mean square of 1.
	const share = 1e-3
	work, response := &compiled.Work{Tables: slices.Clone(in.work.Tables), Rows: in.work.Rows}, in.Response()
	for i, table := range work.Tables {
		if len(table) != len(response) || i == in.spec.Response() {
			continue
		}
		gap := (slices.Max(table) - slices.Min(table)) / float64(rows-1)
		random := fmath.NewRand(1)
		work.Tables[i] = slices.Clone(table)
		for j := range table {
			work.Tables[i][j] += float64(share * gap * (0.95 + float64(0.1*random.Float64())))
		}
	}
	moved := &Instance{}
	if moved.bind(in.spec, len(in.Start), work) != nil {
		return nil
	}
	here, there := make([]float64, len(response)), make([]float64, len(response))
	return func(x []float64) bool {
		in.Problem.Residuals.Eval(x, here)
		moved.Problem.Residuals.Eval(x, there)
		// The model is the response less or plus the residual, whichever varies less.
		var slopes float64
		var sums, squares [2]float64
		for j, r := range here {
			slopes += float64((there[j] - r) * (there[j] - r))
			for k, model := range [...]float64{response[j] - response[0] - r, response[j] - response[0] + r} {
				sums[k], squares[k] = sums[k]+model, squares[k]+float64(model*model)
			}
		}
		count := float64(len(here))
		variation := fmath.Min(squares[0]-sums[0]/count*sums[0], squares[1]-sums[1]/count*sums[1])
		return slopes > share*share*math.Pi*math.Pi*variation
	}
}
