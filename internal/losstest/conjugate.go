package losstest

import (
	"errors"
	"fmt"
	"math"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// duals returns some scores, and the slopes there followed by numbers that may lie outside their range.
func duals(s *spec.Loss, random *fmath.Rand, b float64) (scores, slopes []float64) {
	scores = append([]float64{0, 1e-3, -1e-3, 30, -30, 300, -300}, normals(random, 20, 3)...)
	for _, z := range scores {
		slopes = append(slopes, interpret(s.Slope, z, b))
	}
	return scores, append(slopes, scores...)
}

// checkConjugate compares a stated conjugate's code with its formula.
func checkConjugate(l *linear.Loss, s *spec.Loss) error {
	if (l.Conjugate == nil) != (s.Conjugate == nil) {
		return errors.New("only one of the code and the spec has a conjugate")
	} else if s.Conjugate == nil {
		return nil
	}
	random := fmath.NewRand(2)
	for _, b := range Responses(random, l.Response, 8) {
		_, slopes := duals(s, random, b)
		for _, u := range slopes {
			if got, want := l.Conjugate(u, b), interpret(s.Conjugate, u, b); !near(got, want) {
				return fmt.Errorf("the conjugate at u = %v, b = %v: the function gives %v, want %v", u, b, got, want)
			}
		}
	}
	return nil
}

// fenchelYoung requires that loss(z) + conjugate(u) ≥ u·z everywhere. For a convex loss the two sides are equal where u is the slope at z.
func fenchelYoung(s *spec.Loss, random *fmath.Rand) (passed int, err error) {
	const rounding = 1e-12
	for _, b := range Responses(random, linear.Response(s.Response), 8) {
		scores, slopes := duals(s, random, b)
		for i, u := range slopes {
			conjugate, tested := interpret(s.Conjugate, u, b), false
			for k, z := range scores {
				loss := interpret(s.Value, z, b)
				least, tol := u*z-loss, rounding*(1+math.Abs(u*z)+math.Abs(loss))
				if fmath.Finite(least) && (!(conjugate >= least-tol) || s.Convex && k == i && conjugate > least+tol) {
					return passed, fmt.Errorf("the conjugate is not the greatest u*z - loss: at u = %v, b = %v it is %v, and z = %v gives %v", u, b, conjugate, z, least)
				}
				tested = tested || fmath.Finite(least)
			}
			if tested {
				passed++
			}
		}
	}
	return passed, nil
}
