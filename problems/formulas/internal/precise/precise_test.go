package precise

import (
	"math"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/wide"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

func evaluate(t *testing.T, objective string, a float64, bits uint) (solvers.Evaluation, bool) {
	s, err := problem.Parse("test.yaml", []byte("unknowns: [a]\nstart: 0\nobjective: "+objective))
	if err != nil {
		t.Fatal(err)
	}
	return Formula(s, 0, nil)([]wide.Real{wide.New(a, bits)}, false)
}

// parse reads a long decimal, as a sum of float64s.
func parse(text string, bits uint) wide.Real {
	rest, _ := new(big.Float).SetPrec(bits).SetString(text)
	sum := wide.New(0, bits)
	for range 5 {
		part, _ := rest.Float64()
		sum = sum.Plus(part)
		rest.Sub(rest, big.NewFloat(part))
	}
	return sum
}

func TestEveryFunctionHasSixtyDigits(t *testing.T) {
	text, err := os.ReadFile("testdata/functions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name := range formula.Functions {
		if !strings.Contains(string(text), "\n"+name+"(") {
			t.Errorf("the table lacks %s", name)
		}
	}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		cells := strings.Split(line, "; ")
		a, _ := strconv.ParseFloat(cells[1], 64)
		slope, _ := strconv.ParseFloat(cells[3], 64)
		for _, bits := range []uint{256, wide.MostBits} {
			want := parse(cells[2], bits)
			got, defined := evaluate(t, cells[0], a, bits)
			if !defined || got.F.Sub(want).Abs().Compare(want.Abs().Shift(-200)) > 0 || math.Abs(got.G[0].Float()-slope) > 1e-15*math.Abs(slope) {
				t.Errorf("%s at %v with %d bits: %t, %+v", cells[0], a, bits, defined, got)
			}
		}
	}
}

func TestIdentitiesHoldToTheLastBits(t *testing.T) {
	for _, zero := range []string{"sin(a)^2 + cos(a)^2 - 1", "log(exp(a)) - a", "lgamma(a + 1) - lgamma(a) - log(a)", "digamma(a + 1) - digamma(a) - 1/a", "tan(atan(a)) - a", "a*0.1 + a*0.2 - a*0.3"} {
		if e, _ := evaluate(t, zero, 2.7, wide.MostBits); e.F.Exponent() > 24-wide.MostBits {
			t.Errorf("%s is 2^%d", zero, e.F.Exponent())
		}
	}
}

func TestWhatHasNoValueIsReported(t *testing.T) {
	for _, objective := range []string{"log(a)", "sqrt(a)", "a^0.5", "1/(a + 2)", "lgamma(a)", "exp(-1e10*a)", "sum(i = 1..1e9, a*i)"} {
		if _, defined := evaluate(t, objective, -2, 256); defined {
			t.Errorf("%s has a value at -2", objective)
		}
	}
}
