package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/gen/mixture"
	"github.com/optbench/optbench/spec"
)

func writeEM(s *spec.Solver, f *jen.File, names *emit.Namer) ([]*kernel.Kernel, jen.Code, error) {
	p, err := mixture.Compile(s)
	if err != nil {
		return nil, nil, err
	}
	kernels, build := p.Write(f, names)
	return kernels, build, nil
}

func explainEM(s *spec.Solver) (Explanation, error) {
	p, err := mixture.Compile(s)
	if err != nil {
		return Explanation{}, err
	}
	c := p.Cost()
	const perRow = " for each row and component"
	return Explanation{
		Program: p.String(),
		Sweeps:  polynomial(term{float64(c.Passes), " over the rows"}),
		Flops:   polynomial(term{c.PerPair, "·n²"}, term{c.PerCell, "·n"}, term{c.PerNonZero, "·(non-zeros)"}, term{c.PerRow, ""}) + perRow,
		Memory:  polynomial(term{c.Matrices, "·n²"}, term{c.Vectors, "·n"}, term{1, " for each row"}) + " float64 values for each component",
	}, nil
}
