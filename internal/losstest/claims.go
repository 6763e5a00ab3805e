package losstest

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// Claim is the outcome of one test of a spec. Key is the one that makes the claim.
type Claim struct {
	Name, Key string
	Passed    int
	Fault     error
}

// Claims tests a spec's formula against all else that the spec says. It needs no compiled code.
func Claims(s *spec.Loss, seed uint64) (claims []Claim) {
	for _, c := range []struct {
		made      bool
		name, key string
		test      func(*spec.Loss, *fmath.Rand) (int, error)
	}{
		{s.Convex, "it is convex", "convex", convex},
		{Classifies(s), "it favours the row's own class", "loss", favoursOwnClass},
		{Classifies(s) && s.Likelihood, "the classes' probabilities have a constant sum", "likelihood", constantMass},
		{s.Conjugate != nil, "its conjugate is the greatest u*z - loss", "conjugate", fenchelYoung},
	} {
		if c.made {
			passed, fault := c.test(s, fmath.NewRand(seed))
			claims = append(claims, Claim{c.name, c.key, passed, fault})
		}
	}
	return claims
}

// Classifies reports whether a loss's responses are classes.
func Classifies(s *spec.Loss) bool {
	return s.Totals != nil || linear.Response(s.Response) == linear.Classes
}

// convex takes second differences along lines, in steps short enough to find a jump between two pieces.
func convex(s *spec.Loss, random *fmath.Rand) (passed int, err error) {
	const steps, rounding = 100, 1e-11
	loss := Written(s)
	for _, r := range sampleRows(s, random) {
		direction := normals(random, len(r.z), r.size/steps)
		at := func(i int) []float64 {
			return floats.AddScaledTo(make([]float64, len(r.z)), r.z, float64(i), direction)
		}
		before, here := loss(at(-steps-1), r.b), loss(at(-steps), r.b)
		tested := false
		for i := -steps; i <= steps; i++ {
			after := loss(at(i+1), r.b)
			excess := here - (before+after)/2
			// The terms of a small loss may be as large as the scores.
			if fmath.Finite(excess) && excess > rounding*(1+math.Abs(here)+floats.Norm(at(i), 1)*(1+math.Abs(r.b))) {
				return passed, fmt.Errorf("%s the loss is %.6g, which is %.2g above the chord between its neighbours", describe(s, at(i), r.b), here, excess)
			}
			before, here, tested = here, after, tested || fmath.Finite(excess)
		}
		if tested {
			passed++
		}
	}
	return passed, nil
}

// favoursOwnClass gives a lead to the row's own class, and then to another.
func favoursOwnClass(s *spec.Loss, random *fmath.Rand) (passed int, err error) {
	loss := Written(s)
	for _, r := range sampleRows(s, random) {
		lead := 0.5 + 2*random.Float64()
		right, wrong := []float64{lead * r.b}, []float64{-lead * r.b}
		if s.Totals != nil {
			right, wrong = make([]float64, len(r.z)), make([]float64, len(r.z))
			right[int(r.b)], wrong[(int(r.b)+1)%len(r.z)] = lead, lead
		}
		switch agreeing, opposing := loss(right, r.b), loss(wrong, r.b); {
		case agreeing >= opposing:
			return passed, fmt.Errorf("%s the loss is %.6g, and no less than the %.6g at z = %.4g, which favours another class",
				describe(s, right, r.b), agreeing, opposing, wrong)
		case agreeing < opposing:
			passed++
		}
	}
	return passed, nil
}

// constantMass allows a likelihood to leave out a constant.
func constantMass(s *spec.Loss, random *fmath.Rand) (passed int, err error) {
	loss := Written(s)
	mass := func(z []float64) (sum float64) {
		if s.Totals == nil {
			return math.Exp(-loss(z, -1)) + math.Exp(-loss(z, 1))
		}
		for label := range z {
			sum += math.Exp(-loss(z, float64(label)))
		}
		return sum
	}
	for _, r := range sampleRows(s, random) {
		z := normals(random, len(r.z), 1)
		switch got, want := mass(z), mass(make([]float64, len(z))); {
		case math.Abs(got-want) > 1e-9*want:
			return passed, fmt.Errorf("exp(-loss) adds up over the classes to %.6g at z = %.4g, and to %.6g at 0", got, z, want)
		case fmath.Finite(got - want):
			passed++
		}
	}
	return passed, nil
}

// sampleRow has one score, or one for each class, of about the given size. b is then the number of its class.
type sampleRow struct {
	z       []float64
	b, size float64
}

func sampleRows(s *spec.Loss, random *fmath.Rand) (rows []sampleRow) {
	for _, size := range []float64{0.1, 1, 3, 10, 100} {
		for i, b := range Responses(random, linear.Response(s.Response), 12) {
			scores := 1
			if s.Totals != nil {
				scores = 2 + i%4
				b = float64(random.IntN(scores))
			}
			rows = append(rows, sampleRow{normals(random, scores, size), b, size})
		}
	}
	return rows
}

func normals(random *fmath.Rand, n int, size float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = size * random.Normal()
	}
	return v
}

func describe(s *spec.Loss, z []float64, b float64) string {
	if s.Totals != nil {
		return fmt.Sprintf("for a row of class %v, at z = %.4g", b+1, z)
	}
	return fmt.Sprintf("at z = %.6g, b = %.6g", z[0], b)
}
