package gate

import (
	"cmp"
	"slices"

	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/optbench/optbench/bench/internal/stats"
	"github.com/optbench/optbench/bench/results"
)

// Pairs holds times taken back to back, Old[i] with New[i], so that the
// machine's drift cancels in their ratio.
type Pairs struct{ Old, New []float64 }

// Add appends a pair.
func (p *Pairs) Add(before, after float64) {
	p.Old, p.New = append(p.Old, before), append(p.New, after)
}

func (p *Pairs) ratios() []float64 {
	ratios := make([]float64, min(len(p.Old), len(p.New)))
	for i := range ratios {
		ratios[i] = ratio(max(p.Old[i], 1e-9), max(p.New[i], 1e-9))
	}
	return ratios
}

func (p *Pairs) summary() benchmath.Summary { return results.Summarise(p.ratios()) }

// Middle returns the pair with the median ratio.
func (p *Pairs) Middle() (before, after float64) {
	ratios := p.ratios()
	i := slices.Index(ratios, slices.SortedFunc(slices.Values(ratios), cmp.Compare)[len(ratios)/2])
	return p.Old[i], p.New[i]
}

// Suspect reports whether a change of the least effect is plausible. It errs
// towards yes for a slowdown, since a suspect costs only more samples.
func (p *Pairs) Suspect(effect float64) bool {
	s := p.summary()
	return s.Center > 1+effect/2 || s.Hi > 1+effect || s.Center < 1-effect
}

// Settled reports whether more pairs are unlikely to change the verdict on one
// of so many tests: the interval of the ratio rules a slowdown out, or proves one.
func (p *Pairs) Settled(effect float64, tests int) bool {
	s := p.summary()
	significant := p.signTest()*float64(tests) <= stats.Alpha
	if s.Hi <= 1+effect {
		return s.Center >= 1-effect || significant || s.Hi >= 1
	}
	return s.Lo > 1+effect && significant
}

// test gives m the median ratio, its interval and the sign test.
func (p *Pairs) test(m *Metric) {
	s := p.summary()
	m.Old, m.New, m.P, m.low, m.high = side(p.Old), side(p.New), new(p.signTest()), max(s.Lo, 0), s.Hi
	m.setRatio(s.Center)
}

// signTest returns the two-sided p-value that either of a pair is as likely to be the greater.
func (p *Pairs) signTest() float64 {
	var up, down float64
	for _, r := range p.ratios() {
		if r > 1 {
			up++
		} else if r < 1 {
			down++
		}
	}
	if up+down == 0 {
		return 1
	}
	return min(1, 2*distuv.Binomial{N: up + down, P: 0.5}.CDF(min(up, down)))
}
