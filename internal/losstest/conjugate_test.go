package losstest

import (
	"errors"
	"strings"
	"testing"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/spec"
)

func TestAConjugateIsHeldToItsLoss(t *testing.T) {
	const huber = "convex: true\nloss: (z - b)^2/2 if abs(z - b) <= 1 else abs(z - b) - 1/2\nconjugate: "
	for conjugate, right := range map[string]bool{
		"u^2/2 + u*b if abs(u) <= 1 else inf":        true,
		"u^2/2 - u*b if abs(u) <= 1 else inf":        false,
		"u^2/2 + u*b + 1e-6 if abs(u) <= 1 else inf": false,
		"u^2/2 + u*b if abs(u) < 1 else inf":         false,
		"u^2/2 + u*b":                                false,
	} {
		s, err := spec.ParseLoss("mine.yaml", []byte(huber+conjugate))
		if err != nil {
			t.Fatal(err)
		}
		l := &linear.Loss{Conjugate: func(u, b float64) float64 { return interpret(s.Conjugate, u, b) }}
		err = errors.Join(checkConjugate(l, s), Claims(s, 0)[0].Fault, Claims(s, 0)[1].Fault)
		if (err == nil) != right || err != nil && !strings.Contains(err.Error(), "not the greatest") {
			t.Errorf("%s: got %v", conjugate, err)
		}
		l.Conjugate = func(_, _ float64) float64 { return 0 }
		if checkConjugate(l, s) == nil {
			t.Errorf("%s: code that is not the formula passes", conjugate)
		}
	}
}
