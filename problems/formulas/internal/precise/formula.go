package precise

import (
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

// Formula returns the objective of s, on tables that Bind has accepted.
func Formula(s *problem.Spec, rows int, tables [][]float64) solvers.Precise {
	return differentiate(func(t *tape, x []term) term {
		in := &scope{
			tape: t, x: x, tables: map[string][]float64{}, sums: map[*formula.Expr]*term{},
			scalars: map[string]term{problem.N: {plain: float64(len(x))}, problem.Rows: {plain: float64(rows)}},
		}
		for i, table := range s.Tables {
			in.tables[table.Name] = tables[i]
		}
		in.run(s.Values)
		return in.eval(s.Objective)
	})
}

// scope gives names their values.
type scope struct {
	*tape
	scalars map[string]term
	x       []term
	tables  map[string][]float64
	// counters are those of the sums that are being taken. sums holds each inner sum that reads none of them, and nil for one that does.
	counters []string
	sums     map[*formula.Expr]*term
}

// run makes assignments, and returns the last value.
func (s *scope) run(steps []*formula.Stmt) (last term) {
	for _, step := range steps {
		last = s.eval(step.Value)
		s.scalars[step.Target.Name] = last
	}
	return last
}

func (s *scope) eval(e *formula.Expr) term {
	switch e.Op {
	case formula.Number:
		return s.number(e.Value)
	case formula.Name:
		return s.scalars[e.Name]
	case formula.Index:
		i := int(s.eval(e.Args[0]).plain) - 1
		if e.Name == problem.X {
			return s.x[i]
		}
		return s.number(s.tables[e.Name][i])
	case formula.Over:
		return s.overOnce(e)
	case formula.Cases:
		if s.eval(e.Args[0]).plain != 0 {
			return s.eval(e.Args[1])
		}
		return s.eval(e.Args[2])
	case formula.And, formula.Or:
		first := s.eval(e.Args[0])
		if (first.plain != 0) == (e.Op == formula.Or) {
			return first
		}
		return s.eval(e.Args[1])
	}
	var operands [2]term
	for i, a := range e.Args {
		operands[i] = s.eval(a)
	}
	if f := e.Function(); f != nil {
		return s.call(f, operands[0], operands[1])
	}
	return s.operate(e.Op, operands[0], operands[1])
}

func (s *scope) overOnce(e *formula.Expr) term {
	known, seen := s.sums[e]
	if known != nil {
		return *known
	}
	total := s.over(e)
	if !seen {
		s.sums[e] = &total
		if slices.ContainsFunc(s.counters, func(name string) bool { return formula.Mentions(e, name) }) {
			s.sums[e] = nil
		}
	}
	return total
}

func (s *scope) over(e *formula.Expr) term {
	op, total := formula.Add, term{}
	if e.Name == "prod" {
		op, total = formula.Mul, term{plain: 1}
	}
	from, to, outer := s.eval(e.Args[0]).plain, s.eval(e.Args[1]).plain, s.scalars[e.Var]
	s.counters = append(s.counters, e.Var)
	for i := from; i <= to; i++ {
		s.spend(1)
		s.scalars[e.Var] = term{plain: i}
		total = s.operate(op, total, s.eval(e.Args[2]))
	}
	s.scalars[e.Var], s.counters = outer, s.counters[:len(s.counters)-1]
	return total
}
