package solvers

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Draws are the random numbers that formulas ask for.
type Draws struct {
	random fmath.Rand
	// Seed is the solve's, for an inner solver. It is cut to the 53 bits that a number in a trace can hold.
	Seed uint64
	// Log holds those drawn since it was last emptied, if Logging is set.
	Log     []float64
	Logging bool
	// Given, unless it is nil, takes the place of the generator. Past its end a draw is NaN, and Lacking counts those.
	Given   []float64
	Lacking int
	// Stray counts the Given numbers that Uniform could not have drawn. Tame counts the latest that Normal took, in a row, that Uniform could have.
	Stray, Tame int
}

// Reset starts the draws of a solve. Their stream is not the one that orders the rows or coordinates.
func (d *Draws) Reset(s *Settings) {
	*d = Draws{random: *fmath.NewRand(fmath.NewRand(s.Seed).Uint64()), Seed: s.Seed % (1 << 53), Log: d.Log[:0]}
	d.Logging = s.Observer != nil && !s.ValuesOnly || s.NextStage != nil
}

// Uniform returns a number in [0, 1).
func (d *Draws) Uniform() float64 { return d.note(d.random.Float64(), false) }

// Normal returns a standard normal number.
func (d *Draws) Normal() float64 { return d.note(d.random.Normal(), true) }

// Uniforms fills v with draws of Uniform.
func (d *Draws) Uniforms(v []float64) {
	for i := range v {
		v[i] = d.Uniform()
	}
}

// Normals fills v with draws of Normal.
func (d *Draws) Normals(v []float64) {
	for i := range v {
		v[i] = d.Normal()
	}
}

func (d *Draws) note(v float64, normal bool) float64 {
	switch {
	case len(d.Given) > 0:
		v, d.Given = d.Given[0], d.Given[1:]
		d.audit(v, normal)
	case d.Given != nil:
		v = math.NaN()
		d.Lacking++
	}
	if d.Logging {
		d.Log = append(d.Log, v)
	}
	return v
}

func (d *Draws) audit(given float64, normal bool) {
	switch uniform := given >= 0 && given < 1; {
	case normal && uniform:
		d.Tame++
	case normal:
		d.Tame = 0
	case !uniform:
		d.Stray++
	}
}
