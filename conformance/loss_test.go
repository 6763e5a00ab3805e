package conformance

import (
	"testing"

	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/spec"
)

func TestShippedLossesPassAndTheirMutantsDoNot(t *testing.T) {
	for _, name := range spec.LossNames() {
		s, err := spec.LoadLoss(name)
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(3) {
			if r := CheckLoss(s, losses.Find(name), seed); r.Verdict() != Pass {
				t.Error(r)
			}
		}
		m, err := MutateLoss(s, "")
		if err != nil || m.Verdict() != Pass {
			t.Error(m, err)
		}
	}
}

func TestAWrongLossFailsAtItsLine(t *testing.T) {
	const labels = "response: labels\nconvex: true\nlikelihood: true\nloss: "
	for text, line := range map[string]int{
		labels + "log(sum(exp(z - b'*z)))":                                          0,
		labels + "b'*z - log(sum(exp(z)))":                                          2,
		labels + "log(sum(exp(z))) - 2*(b'*z)":                                      3,
		labels + "log(sum(exp(z))) + b'*z":                                          4,
		"response: labels\nconvex: true\nloss: sum(max(1 + z - b'*z - b, 0)^2)":     0,
		"response: labels\nconvex: true\nloss: 1 - b'*exp(z)/sum(exp(z))":           2,
		"response: classes\nconvex: true\nloss: max(1 + b*z, 0)^2":                  3,
		"convex: true\nloss: (z - b)^2/2 if abs(z - b) <= 1 else abs(z - b) - 0.49": 1,
		"convex: true\nloss: (z - b)^2/2\nconjugate: u^2/2 - u*b":                   3,
	} {
		s, err := spec.ParseLoss("mine.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		r, found := CheckLoss(s, nil, 0), line == 0
		for _, result := range r.Results {
			found = found || result.Failure != nil && result.Failure.Formula.Line == line
		}
		if !found || (r.Verdict() == Pass) != (line == 0) {
			t.Errorf("%s\nwant a failure at line %d, or none for 0; got %v", text, line, r)
		}
	}
}
