// Package support holds the kernels that belong to no spec: those of the EM
// driver, of linear models, of SIF problems and of package panel.
package support

import (
	"strings"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// kernel is a sweep in the language's own terms. Each line stores to an array,
// or takes a sum or a maximum. All names are arrays but the listed scalars.
type kernel struct{ name, scalars, lines string }

var reductions = map[string]ir.Action{"sum": ir.Sum, "max": ir.Greatest}

func (k kernel) sweep() *ir.Stmt {
	names := map[string]*ir.Expr{}
	for name := range strings.FieldsSeq(k.scalars) {
		names[name] = ir.NewVar(name, ir.Number)
	}
	sweep := ir.NewSweep()
	for line := range strings.SplitSeq(k.lines, "; ") {
		sides := formula.MustParse("[" + strings.Replace(line, "=", ",", 1) + "]")
		for _, e := range formula.Nodes(sides) {
			if e.Op == formula.Name && names[e.Name] == nil {
				names[e.Name] = ir.NewVar(e.Name, ir.Vector).Each()
			}
		}
		target, value, action := names[sides.Args[0].Name], sides.Args[1], ir.Write
		if reduction, ok := reductions[value.Name]; ok && value.Op == formula.Call && len(value.Args) == 1 {
			target, value, action = ir.NewVar(target.Label(), ir.Number), value.Args[0], reduction
		}
		sweep.Steps = append(sweep.Steps, ir.Step{Action: action, Target: target, Value: ir.FromFormula(value, names), Formula: line})
	}
	return sweep
}

func write(pkg, origin string, kernels ...kernel) *golang.Package {
	out := golang.NewPackage(pkg, origin)
	for _, k := range kernels {
		out.Kernel(k.name, k.sweep())
	}
	return out
}

// responsibilities are the kernels that run for each component to normalise the E-step.
var responsibilities = []kernel{
	{"raise", "logweight", "top = max(logp + logweight, top)"},
	// Subnormal numbers would be slow.
	{"exponentiate", "logweight", "logp = 0 if logp + logweight - top < -700 else exp(max(-700, logp + logweight - top)); mass = mass + logp"},
	{"apportion", "", "count = sum(term*scale); moved = sum(abs(term*scale - q)); q = term*scale"},
}

// ResponsibilityFlops is the EM driver's own work for each row and component.
func ResponsibilityFlops() (flops int) {
	for _, k := range responsibilities {
		flops += ir.NewKernel(k.sweep().Steps...).Flops(true)
	}
	return flops
}

// Mixture returns the generated files of solvers/mixture.
func Mixture() ([]golang.File, error) {
	return write("mixture", "the EM driver", append(responsibilities,
		kernel{"combine", "", "likelihood = sum(top + log(mass)); moved = sum(abs(top + log(mass) - density)); density = top + log(mass); mass = 1/mass"},
		kernel{"moments", "origin", "deviations = sum(v - origin); squares = sum((v - origin)^2)"},
		kernel{"total", "", "result = sum(v)"},
		kernel{"add", "", "y = y + x"},
		kernel{"addEightSquares", "", "y = y + (((a^2 + b^2) + (c^2 + d^2)) + ((e^2 + f^2) + (g^2 + h^2)))"},
		// The start's distances. A missing cell fails the comparison.
		kernel{"addSquare", "c w", "d = d + (w*(a - c)^2 if w*(a - c)^2 > 0 else 0)"},
		kernel{"addSquares", "c0 c1 c2 c3 w0 w1 w2 w3", "d = d + ((w0*(a0 - c0)^2 + w1*(a1 - c1)^2) + (w2*(a2 - c2)^2 + w3*(a3 - c3)^2))"},
		kernel{"leastTotal", "", "result = sum(min(d, nearest))"},
		kernel{"takeNearer", "k", "label = k if d < nearest else label; nearest = min(d, nearest)"},
	)...).Files()
}

// Vector returns the generated files of internal/vector.
func Vector() ([]golang.File, error) {
	return write("vector", "the formulas of the vector kernels", []kernel{
		{"Dot", "", "result = sum(u*v)"},
		{"Dot4", "", "d0 = sum(r*a0); d1 = sum(r*a1); d2 = sum(r*a2); d3 = sum(r*a3)"},
		{"Dot2x4", "", "d0 = sum(r*a0); d1 = sum(r*a1); d2 = sum(r*a2); d3 = sum(r*a3); e0 = sum(s*a0); e1 = sum(s*a1); e2 = sum(s*a2); e3 = sum(s*a3)"},
		{"Axpy", "s", "z = z + a*s"},
		{"AxpyDot", "s", "z = z + a*s; result = sum(z*v)"},
		{"AddMoments", "s0 s1 s2 s3", "sums = sums + ((a0 + a1) + (a2 + a3)); squares = squares + ((a0^2 + a1^2) + (a2^2 + a3^2)); z = z + ((a0*s0 + a1*s1) + (a2*s2 + a3*s3))"},
		{"Axpy4", "s0 s1 s2 s3", "z = z + ((a0*s0 + a1*s1) + (a2*s2 + a3*s3))"},
		{"AddSquares", "s", "z = z + a^2*s"},
		{"Scale", "s", "v = v*s"},
		{"Fill", "s", "v = s"},
		{"Shrink", "t", "w = shrink(v, t)"},
		{"Product", "", "w = u*v"},
		{"AddProducts", "s", "z = z + u*v*s"},
		{"Total", "", "result = sum(v)"},
		{"AbsoluteSum", "", "result = sum(abs(v))"},
		{"AbsoluteDot", "", "result = sum(abs(u)*v)"},
		{"WeightedSquares", "", "result = sum(w*a^2)"},
		{"ProductSquares", "", "result = sum((u*v)^2)"},
		{"Largest", "", "result = max(abs(v))"},
		{"MultiplyBothWays", "s t", "first = sum(a*v); second = sum(b*v); p = p + (a*s + b*t)"},
		{"UpdateAndMultiply", "s t r", "a = a - (w*s + v*t); dot = sum(a*u); p = p + a*r"},
	}...).Files()
}

// Sparse returns the products of linear models, for sparse and all-ones sparse storage.
func Sparse() ([]golang.File, error) {
	out := golang.NewPackage("storage", "the products of linear models")
	sparseProducts(out.In("runs_gen.go"))
	return out.Files()
}

// Separable returns the generated files of the package that evaluates SIF problems.
func Separable() ([]golang.File, error) {
	return write("separable", "the strips of SIF problems", []kernel{
		{"addProducts", "", "y = y + u*v"},
		{"fill", "s", "v = s"},
		{"total", "", "result = sum(v)"},
	}...).Files()
}
