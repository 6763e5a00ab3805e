package mutants

import "github.com/optbench/optbench/spec"

// Equivalent says why the mutant computes the same points as s, or returns "".
func Equivalent(s *spec.Solver, m Mutant) string { return "" }
