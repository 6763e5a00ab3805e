package peers

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/solvers"
)

// covariance tells a Gaussian mixture's form from the length of its x. It is
// empty for any other family.
func covariance(m *solvers.Mixture, n int) string {
	switch d := m.Data.Cols; n {
	case m.Components * (1 + d + d*d):
		return "full"
	case m.Components * (1 + 2*d):
		return "diag"
	}
	return ""
}

// offer hands the task to the peer as one of the kinds that it takes.
func (s *session) offer(ctx context.Context, hello reply) error {
	kinds := hello.Kinds
	if len(kinds) == 0 {
		kinds = []string{function}
	}
	task, p := s.task, s.task.Instance.Problem
	n := len(task.Start)
	message := problem{
		Type: "problem", Kind: function, N: n, Threads: max(task.Threads, 1), Seed: task.Seed,
		Penalised: n - len(p.Unpenalised), L1: p.L1, Bounded: p.Term().Bounded(), Set: task.Set,
	}
	var data *solvers.Matrix
	model := modelOf(task.Instance)
	lacking := slices.DeleteFunc(model.features(), func(feature string) bool { return slices.Contains(hello.Takes, feature) })
	switch {
	case p.Mixture != nil:
		message.Kind, message.Components, message.Model = mixture, p.Mixture.Components, covariance(p.Mixture, n)
		data = p.Mixture.Data
	case model.a != nil && slices.Contains(kinds, linear) && len(lacking) == 0:
		message.Kind, message.Loss, message.L2, message.Penalised = linear, task.Request.Loss, model.l2, model.a.Cols*max(model.classes, 1)
		message.Weights, message.Offset, message.Classes, message.Path = model.weights != nil, model.offset != nil, model.classes, len(model.path)
		data = model.a
	}
	switch {
	case len(lacking) > 0 && (model.path != nil || !slices.Contains(kinds, function)):
		return bench.Unsuited("it takes no linear model with " + strings.Join(lacking, " or "))
	case message.Kind != linear && model.path != nil:
		return bench.Unsuited("a path is only for peers that take the kind linear")
	case !slices.Contains(kinds, message.Kind):
		return bench.Unsuited("it takes only problems of the kind " + strings.Join(kinds, " or "))
	case p.Equation:
		return bench.Unsuited("it minimises, and this problem is an equation")
	case p.Penalty != nil:
		return bench.Unsuited("peers are given no penalty but the L1 and L2 terms")
	case p.Term().Bounded() && !hello.Bounds:
		return bench.Unsuited("it takes no bounds")
	case message.Kind == mixture && message.Model == "":
		return bench.Unsuited("peers are given only Gaussian mixtures")
	case slices.ContainsFunc(p.Unpenalised, func(i int) bool { return i < message.Penalised }):
		return bench.Unsuited("peers are given only problems whose unpenalised coordinates come last")
	}

	err := s.write("start", task.Start)
	if message.Bounded {
		lower, upper := make([]float64, n), make([]float64, n)
		for i := range n {
			lower[i], upper[i] = p.Term().Range(i)
		}
		err = errors.Join(err, s.write("lower", lower), s.write("upper", upper))
	}
	if data != nil {
		message.Rows, message.Cols, message.Sparse = data.Rows, data.Cols, data.Sparse()
		err = errors.Join(err, s.writeMatrix(data))
	}
	if message.Kind == linear {
		err = errors.Join(err, model.write(s.arrays))
	}
	if err != nil {
		return err
	}
	ready, err := s.exchange(ctx, message, nil, "ready", "refused")
	if err == nil && ready.Type == "refused" {
		return bench.Unsuited(ready.Reason)
	}
	s.setup = ready.Seconds
	return err
}
