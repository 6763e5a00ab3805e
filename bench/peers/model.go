package peers

import (
	"errors"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// linearModel is what a peer is told of one. a is nil for any other problem.
type linearModel struct {
	a                        *solvers.Matrix
	b, weights, offset, path []float64
	l2                       float64
	classes                  int
}

func modelOf(in *problems.Instance) (model linearModel) {
	if m := in.Model; m != nil {
		model = linearModel{a: m.A, b: m.B, weights: m.Weights, offset: m.Offset, l2: m.L2, classes: m.Classes}
	} else if rows := in.Problem.Rows; rows != nil && rows.Responses == nil {
		model = linearModel{a: rows.A, b: rows.B, l2: rows.L2}
	}
	if in.Path != nil {
		model.path = in.Path.L1
	}
	return model
}

func (m linearModel) features() (names []string) {
	for _, feature := range []struct {
		name string
		has  bool
	}{{weights, m.weights != nil}, {offset, m.offset != nil}, {classes, m.classes > 0}, {path, m.path != nil}} {
		if feature.has {
			names = append(names, feature.name)
		}
	}
	return names
}

// write stores all its arrays but the matrix.
func (m linearModel) write(to arrays) (err error) {
	for name, values := range map[string][]float64{"b": m.b, "row_weights": m.weights, "row_offsets": m.offset, "path": m.path} {
		if values != nil {
			err = errors.Join(err, to.write(name, values))
		}
	}
	return err
}
