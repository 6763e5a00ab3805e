package conformance

import (
	"github.com/optbench/optbench/conformance/kernels"
	"github.com/optbench/optbench/conformance/losstest"
	"github.com/optbench/optbench/spec"
)

// CheckShared checks the generated code that belongs to no one solver: each
// shipped loss against its formulas in every storage, and both forms of every
// kernel in the program.
func CheckShared() *Report {
	const name = "losses and shared kernels"
	r := &Report{Solver: name, Spec: name}
	r.result(Kernels, "losses equal their formulas, dense and sparse").note(len(spec.LossNames()), losstest.Shipped())
	if count, err := kernels.Check(); count > 0 {
		r.result(Kernels, sameBits).note(count, err)
	}
	return r
}
