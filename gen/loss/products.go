package loss

import (
	"fmt"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// vectorLoops are the dense products and the vector operations. Each is a block
// whose statements store to an array or take a sum. Names that start with s are
// scalars, and a function takes its arrays in order of first use.
var vectorLoops = []struct {
	name  string
	block []string
}{
	{"dot", []string{"result = sum(u*v)"}},
	{"dot4", []string{"d0 = sum(r*a0)", "d1 = sum(r*a1)", "d2 = sum(r*a2)", "d3 = sum(r*a3)"}},
	{"axpy", []string{"z = z + a*s"}},
	{"axpy4", []string{"z = z + ((a0*s0 + a1*s1) + (a2*s2 + a3*s3))"}},
	{"fill", []string{"v = s"}},
	{"product", []string{"w = u*v"}},
	{"total", []string{"result = sum(v)"}},
	{"absoluteSum", []string{"result = sum(abs(v))"}},
	{"absoluteDot", []string{"result = sum(abs(u)*v)"}},
	{"weightedSquares", []string{"result = sum(w*a^2)"}},
	{"productSquares", []string{"result = sum((u*v)^2)"}},
}

// Products returns the generated files of package linear: its products for
// dense, sparse and all-ones sparse storage.
func Products() ([]emit.File, error) {
	const pkg, origin = "linear", "gen/loss"
	var kernels []*kernel.Kernel
	for _, loop := range vectorLoops {
		k := &kernel.Kernel{Name: loop.name, Doc: loop.block}
		for _, line := range loop.block {
			body, err := formula.ParseBlock(line, (&formula.Source{Name: origin, Text: line}).At)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", loop.name, err)
			}
			k.Steps = append(k.Steps, step(body[0]))
		}
		kernels = append(kernels, k)
	}
	files, err := emit.Kernels(pkg, origin, kernels)
	if err != nil {
		return nil, err
	}
	runs, err := emit.Render("runs_gen.go", sparseProducts(pkg, origin))
	return append(files, runs), err
}

func step(s *formula.Stmt) kernel.Step {
	action, value := kernel.Store, s.Value
	if value.Op == formula.Call && value.Name == "sum" {
		action, value = kernel.Sum, value.Args[0]
	}
	return kernel.Step{Action: action, Name: s.Target.Name, Value: lower(value).Rewrite(func(e *kernel.Expr) *kernel.Expr {
		if e.Op == kernel.Element && e.Name[0] == 's' {
			return kernel.Arg(e.Name)
		}
		return e
	})}
}
