package mixture

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// DriverKernels returns the kernels of package solvers/mixture, which serve every family.
func DriverKernels() ([]emit.File, error) {
	return emit.Kernels("mixture", "the EM driver", append(responsibilities(),
		sweep("combine", "sum likelihood = top + log(mass)", "sum moved = abs(top + log(mass) - density)", "density = top + log(mass)", "mass = 1/mass"),
		sweep("moments", "sum deviations = v - origin", "sum squares = (v - origin)^2"),
		sweep("total", "sum result = v"),
		sweep("add", "y = y + x"),
	))
}

// responsibilities returns the kernels that run for each component to normalise the E-step.
func responsibilities() []*kernel.Kernel {
	return []*kernel.Kernel{
		sweep("raise", "top = max(logp + logweight, top)"),
		// Subnormal numbers would be slow.
		sweep("exponentiate", "logp = 0 if logp + logweight - top < -700 else exp(max(-700, logp + logweight - top))", "mass = mass + logp"),
		sweep("apportion", "sum count = term*scale", "sum moved = abs(term*scale - q)", "q = term*scale"),
	}
}

// sweep makes a kernel from assignments, of which those that start with "sum" are added up.
func sweep(name string, lines ...string) *kernel.Kernel {
	var lower func(*formula.Expr) *kernel.Expr
	lower = func(e *formula.Expr) *kernel.Expr {
		if slices.Contains([]string{"logweight", "origin"}, e.Name) {
			return kernel.Arg(e.Name)
		} else if e.Op == formula.Name {
			return kernel.At(e.Name)
		}
		args := make([]*kernel.Expr, len(e.Args))
		for i, a := range e.Args {
			args[i] = lower(a)
		}
		return kernel.Apply(e, args)
	}
	k := &kernel.Kernel{Name: name, Doc: lines}
	for _, line := range lines {
		target, text, _ := strings.Cut(line, " = ")
		step := kernel.Step{Action: kernel.Store, Name: target, Value: lower(formula.MustParse(text))}
		if result, ok := strings.CutPrefix(target, "sum "); ok {
			step.Action, step.Name = kernel.Sum, result
		}
		k.Steps = append(k.Steps, step)
	}
	return k
}
