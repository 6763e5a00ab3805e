package problems

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/solvers"
)

func openLinear(r Request) (*Instance, error) {
	loss, err := losses.Load(r.Loss)
	if err != nil {
		return nil, err
	}
	in, set, err := r.loadFor(loss.Response)
	if err != nil {
		return nil, err
	}
	if err := r.arrange(in.Columns); err != nil {
		return nil, err
	}
	in.Model = &linear.Model{
		A: set.A, B: set.B, Weights: set.Weights, Offset: set.Offset,
		Loss: loss, L1: r.L1, L2: r.L2, Intercept: r.Intercept, Threads: max(r.Threads, 1),
	}
	if err := in.completeModel(&r, set); err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(r.Data, in.Name), in.Explain(err))
	}
	in.Hash = func() string { return r.digest(set.Hash(), r.Response, loss.Hash, r.L1, r.L2, r.Intercept) }
	return in, nil
}

// loadFor gets data with that kind of response.
func (r Request) loadFor(response linear.Response) (*Instance, *data.Set, error) {
	const usualClasses = 3
	read, synthesise := data.Selection.Read, data.Synthetic.Regression
	switch response {
	case linear.Classes:
		read, synthesise = data.Selection.ReadClasses, data.Synthetic.Classes
	case linear.Counts:
		synthesise = data.Synthetic.Counts
	case linear.Labels:
		read = data.Selection.ReadManyClasses
		synthesise = func(s data.Synthetic) (*data.Set, error) { return s.ManyClasses(cmp.Or(s.ClassCount, usualClasses)) }
	}
	return r.load(
		func() (*data.Set, error) { return read(r.selection(), r.Data, r.Response) },
		func() (*data.Set, error) { return synthesise(*r.Synthetic) })
}

// completeModel gives the model its classes and its term, and prepares it.
func (in *Instance) completeModel(r *Request, set *data.Set) (err error) {
	m := in.Model
	switch m.Loss.Response {
	case linear.Classes:
		err = in.classify(set)
	case linear.Labels:
		in.Classes, m.Classes = set.Classes, len(set.Classes)
	}
	if err := cmp.Or(err, memory.Need("its linear model", modelBytes(m))); err != nil {
		return err
	}
	in.Start = make([]float64, m.Unknowns())
	var box solvers.Problem
	if err := in.bound(*r, &box); err != nil {
		return err
	}
	if box.Term().Bounded() {
		m.Lower, m.Upper = box.Lower, box.Upper
	}
	if len(r.Groups) == m.A.Cols {
		r.Groups = forEachClass(r.Groups, m.Scores())
	} else if len(r.Groups) > 1 && len(r.Groups) != m.A.Cols*m.Scores() {
		columns := make([]int, m.A.Cols)
		for i := range columns {
			columns[i] = i
		}
		return fmt.Errorf("the groups list %d numbers, but need one for each of the %d columns: %s", len(r.Groups), len(columns), in.ListColumns(columns))
	}
	m.Penalty, r.penaltyHash, err = in.penalty(*r, m.A.Cols*m.Scores())
	if err != nil {
		return err
	}
	if r.Path > 0 {
		err = in.preparePath(r.Path)
	} else {
		in.Prepared, err = m.Prepare()
	}
	if err != nil {
		return err
	}
	in.Problem = in.Prepared.Problem
	in.noteCollinear(in.Prepared.Collinear)
	return nil
}

func (in *Instance) preparePath(penalties int) (err error) {
	in.Path, err = in.Model.Path(penalties)
	if err != nil {
		return err
	}
	first, last := in.Path.L1[0], in.Path.L1[penalties-1]
	if in.Model.L1 == 0 {
		in.Notes = append(in.Notes, fmt.Sprintf("no l1 is given, so the path ends at λmax/%.0f", first/last))
	}
	in.Prepared, in.Model.L1 = in.Path.Prepared, last
	return nil
}

// forEachClass returns a number for each column as one for each of its coefficients.
func forEachClass(columns []float64, classes int) (coordinates []float64) {
	for _, v := range columns {
		coordinates = append(coordinates, slices.Repeat([]float64{v}, classes)...)
	}
	return coordinates
}

// noteCollinear names the groups of columns of which the data fixes only a combination.
func (in *Instance) noteCollinear(groups [][]int) {
	const mostNoted = 5
	for _, group := range groups[:min(len(groups), mostNoted)] {
		in.Notes = append(in.Notes, in.ListColumns(group)+
			" are collinear, so the data determines only a combination of their coefficients; leave one of them out to fix the others")
	}
	if more := len(groups) - mostNoted; more > 0 {
		in.Notes = append(in.Notes, fmt.Sprintf("so are %d more groups of columns", more))
	}
}

// classify gives the model its responses as signs, and says which label is which.
func (in *Instance) classify(set *data.Set) (err error) {
	if in.Model.B, err = set.Signs(); err != nil {
		return err
	}
	if in.Classes = set.Classes; in.Classes == nil {
		in.Classes = []string{fmt.Sprint(slices.Min(set.B)), fmt.Sprint(slices.Max(set.B))}
	}
	if !slices.Equal(in.Classes, []string{"-1", "1"}) {
		in.Notes = append(in.Notes, fmt.Sprintf("the class %.40q is +1, and %.40q is -1", in.Classes[1], in.Classes[0]))
	}
	return nil
}
