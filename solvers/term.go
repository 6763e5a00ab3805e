package solvers

import "slices"

// Term is the part of a Problem that is not smooth.
type Term struct {
	L1           float64
	Unpenalised  []int
	Lower, Upper []float64
}

// Term returns a copy of p's.
func (p *Problem) Term() *Term {
	return &Term{p.L1, slices.Clone(p.Unpenalised), slices.Clone(p.Lower), slices.Clone(p.Upper)}
}

// current returns p without whatever was made for another term than it now has.
func (p *Problem) current() *Problem {
	t := p.Assumed
	if t == nil || t.L1 == p.L1 && slices.Equal(t.Unpenalised, p.Unpenalised) && slices.Equal(t.Lower, p.Lower) && slices.Equal(t.Upper, p.Upper) {
		return p
	}
	plain := *p
	plain.Assumed, plain.Certify, plain.NoMinimum, plain.Standardised, plain.Live, plain.Focus, plain.Screening = nil, nil, nil, nil, nil, nil, nil
	return &plain
}
