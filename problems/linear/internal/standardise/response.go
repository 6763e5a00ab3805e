package standardise

import (
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
)

// CentreResponse takes a large mean from the responses, if a free intercept can take it up, and returns that mean or else 0.
// Otherwise each residual would keep the rounding of a score of that size.
func CentreResponse(m objective.Model) (objective.Model, float64) {
	// From so many deviations on, AᵀA no longer gives F to 12 digits.
	const large = 64
	loss, b := m.Unweighted()
	if loss.Response != objective.Real || !m.FreeIntercept() {
		return m, 0
	}
	mean, squares := vector.Total(b)/float64(len(b)), vector.Dot(b, b)/float64(len(b))
	if !(squares < float64(mean*mean)*(1+1.0/(large*large))) {
		return m, 0
	}
	// The loss must be one of the residual alone. So near the mean, each subtraction is exact.
	for j := 0; j < len(b); j += 1 + len(b)/16 {
		for _, z := range [...]float64{b[j] * 0.75, b[len(b)-1-j], b[j] * 1.5} {
			if loss.Value(z, b[j]) != loss.Value(z-mean, b[j]-mean) {
				return m, 0
			}
		}
	}
	m.Loss, m.B = loss, slices.Clone(b)
	for j := range m.B {
		m.B[j] -= mean
	}
	return m.Weighted(), mean
}

// shifted is the change of a model whose responses have lost their mean. inner, which may be nil, is that model's own.
type shifted struct {
	inner Change
	mean  float64
	x     []float64
}

func (s *shifted) Convert(u, x []float64) {
	s.x = append(s.x[:0], x...)
	s.x[len(x)-1] -= s.mean
	copy(u, s.x)
	if s.inner != nil {
		s.inner.Convert(u, s.x)
	}
}

func (s *shifted) restore(at *solvers.Iterate) {
	if s.inner != nil {
		s.inner.restore(at)
	}
	at.X[len(at.X)-1] += s.mean
}

func chooseShifted(m objective.Model, mean float64, pilot Pilot) (*Form, error) {
	centred, err := objective.Pack(m, m.A.Rows, nil)
	if err != nil {
		return nil, err
	}
	o, err := chooseColumns(centred, pilot)
	if err == nil {
		o.Change = &shifted{inner: o.Change, mean: mean}
	}
	return o, err
}
