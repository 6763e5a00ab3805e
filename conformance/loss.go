package conformance

import (
	"slices"

	"github.com/optbench/optbench/conformance/internal/mutants"
	"github.com/optbench/optbench/internal/losstest"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// CheckLoss tests what a loss spec claims of its formula and, unless it is nil, its compiled code.
func CheckLoss(s *spec.Loss, compiled *linear.Loss, seed uint64) *Report {
	r := &Report{Solver: "loss " + s.Name, Spec: "loss " + s.Name}
	if compiled != nil {
		r.Result(Kernels, "it equals its formulas, dense and sparse").Note("", 1, losstest.Check(compiled, s))
	}
	for _, claim := range losstest.Claims(s, seed) {
		result := r.Result(Properties, claim.Name)
		if claim.Fault == nil {
			result.Passed = claim.Passed
			continue
		}
		result.Fail(Failure{Message: claim.Fault.Error(), Formula: citeKey(s, claim.Key)})
	}
	if !s.Convex {
		r.Remark("it is not said to be convex, so no answer under it is certified")
	}
	if s.Likelihood && !losstest.Classifies(s) {
		r.Remark("not shown: that it is a likelihood, which is tested only for classes and labels")
	}
	if compiled == nil {
		r.Remark("nothing was compiled, so no kernel was checked")
	}
	return r
}

func citeKey(s *spec.Loss, key string) *Formula {
	at := s.Place(key)
	return &Formula{Text: key, File: at.Source.Name, Line: at.Line}
}

// MutateLoss is Mutate for the formula of a loss that passes CheckLoss. equivalent is as in MutateOptions.
func MutateLoss(s *spec.Loss, equivalent string) (*Mutation, error) {
	arguments, err := mutants.Arguments(new(spec.Solver), equivalent)
	if err != nil {
		return nil, err
	}
	assigning := func(e *formula.Expr) *formula.Stmt { return &formula.Stmt{Target: formula.Ident("loss"), Value: e} }
	mutation, cited := &Mutation{Spec: "loss " + s.Name}, citeKey(s, "loss")
	cited.Text = assigning(s.Formula).String()
	for _, e := range mutants.OfFormula(s.Formula) {
		changed, err := s.WithFormula(e)
		if err != nil {
			return nil, err
		}
		m := mutants.Mutant{Was: assigning(s.Formula), Now: assigning(e)}
		fate := Mutant{Formula: *cited, Becomes: m.String(), Constant: m.ChangesConstant()}
		differs := losstest.Compare(losstest.Written(changed), s)
		listed := slices.IndexFunc(arguments, func(a mutants.Argument) bool { return a.Mutant == fate.Becomes })
		if differs != nil {
			fate.Rejection = differs.Error()
		} else if listed >= 0 {
			fate.Equivalent = arguments[listed].Why
		}
		if r := CheckLoss(changed, nil, 0).FirstFailure(); r != nil {
			fate.CaughtAlone = r.Name + ": " + r.Failure.Summary()
		}
		mutation.Mutants = append(mutation.Mutants, fate)
	}
	mutation.verify(arguments)
	return mutation, nil
}
