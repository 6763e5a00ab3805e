package problems

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"github.com/optbench/optbench/problems/linear"

	"github.com/optbench/optbench/internal/sif"
	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/solvers"
)

// Open reads or makes what r describes. It refuses a field that does not apply
// to the kind of problem, so that no setting is ignored in silence.
func Open(r Request) (*Instance, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	switch {
	case sif.IsPath(r.Problem):
		return openSIF(r)
	case r.Problem != "":
		return openFormula(r)
	case r.Components > 0:
		return openMixture(r)
	}
	return openLinear(r)
}

// Validate reports what Open would refuse without reading any file.
func (r Request) Validate() error {
	hasData := r.Data != "" || r.Synthetic != nil
	modelled := r.Loss != "" || r.L2 != 0 || r.Intercept || r.Response != ""
	switch {
	case r.Problem == "" && !hasData:
		return errors.New("name a problem, or a data file with a loss or a number of components")
	case r.Synthetic != nil && (r.Problem != "" || r.Data != ""):
		return errors.New("synthetic data goes with neither a formula problem nor a data file")
	case !(r.L1 >= 0 && r.L2 >= 0) || math.IsInf(r.L1+r.L2, 0):
		return fmt.Errorf("l1 and l2 must be finite and not negative, but are %v and %v", r.L1, r.L2)
	case r.Size < 0 || r.Components < 0 || r.Threads < 0:
		return errors.New("size, components and threads must not be negative")
	case r.Problem != "" && (modelled || r.Components > 0):
		return errors.New("loss, l2, intercept, response and components do not go with a formula problem")
	case len(r.Params) > 0 && !sif.IsPath(r.Problem) && r.Penalty == "":
		return errors.New("only a SIF file or a penalty has parameters to set")
	case r.Groups != nil && r.Penalty == "":
		return errors.New("groups go with a penalty, such as group-lasso")
	case r.Penalty != "" && (r.L1 > 0 || r.bounded() || r.Components > 0):
		return errors.New("a penalty goes with no l1, bounds or components; to have its sum with an L1 term or bounds, write that as one penalty")
	case sif.IsPath(r.Problem) && (r.Size > 0 || r.Data != ""):
		return errors.New("a SIF file takes no data, and its size is one of its parameters, such as N=1000")
	case r.Problem == "" && r.Size > 0:
		return errors.New("size goes with a formula problem; the data sets its own")
	case r.Components > 0 && (modelled || r.L1 > 0):
		return errors.New("a mixture takes no loss, l1, l2, intercept or response")
	case r.Components > 0 && r.bounded():
		return errors.New("a mixture takes no bounds")
	case r.Problem == "" && r.Components == 0 && r.Loss == "":
		return errors.New("data needs a loss, such as logistic or squares, or a number of components")
	case r.Path != 0 && (r.Loss == "" || r.Penalty != ""):
		return errors.New("a path is one of L1 weights in a linear model, so it goes with a loss and with no other penalty")
	case r.Path < 0 || r.Path == 1 || r.Path > linear.MaxPath:
		return fmt.Errorf("a path has from 2 to %d penalties, not %d", linear.MaxPath, r.Path)
	case r.Synthetic != nil && r.Response != "":
		return errors.New("synthetic data has no named columns, so it takes no response")
	case len(r.Columns)+len(r.Drop) > 0 && (r.Problem != "" || r.Synthetic != nil):
		return errors.New("columns and drop go with a data file for a loss or a mixture; a formula problem names its own columns")
	case (len(r.Categories) > 0 || r.Weights != "" || r.Offset != "") && (r.Loss == "" || r.Synthetic != nil):
		return errors.New("categories, weights and offset name columns of a table, and go with a data file and a loss")
	}
	return nil
}

func openMixture(r Request) (*Instance, error) {
	in, set, err := r.load(
		func() (*data.Set, error) { return r.selection().ReadPoints(r.Data) },
		func() (*data.Set, error) { return r.Synthetic.Mixture(r.Components) })
	if err != nil {
		return nil, err
	}
	in.Problem = &solvers.Problem{Mixture: &solvers.Mixture{Data: set.A, Components: r.Components}}
	in.Hash = func() string { return r.digest(set.Hash(), r.Components) }
	if in.Indices != nil { // unlike a linear model's, its objective depends on the empty columns
		in.Hash = func() string { return r.digest(set.Hash(), r.Components, set.A.Cols) }
		in.Notes = append(in.Notes, fmt.Sprintf("%d of the %d columns have no cell, and are left out", in.Width-set.A.Cols, in.Width))
	}
	return in, nil
}

func (r Request) selection() data.Selection {
	return data.Selection{
		Columns: r.Columns, Drop: r.Drop, Categories: r.Categories, Weights: r.Weights, Offset: r.Offset,
		Intercept: r.Intercept, AllLevels: r.L1 > 0 || r.Path > 0 || r.L2 > 0 || r.Penalty != "",
	}
}

// load gets the data by read or by synthesise, and starts an instance from it.
func (r Request) load(read, synthesise func() (*data.Set, error)) (*Instance, *data.Set, error) {
	name, began := filepath.Base(r.Data), time.Now()
	if r.Synthetic != nil {
		name, read = "synthetic", synthesise
	}
	set, err := read()
	if err != nil {
		return nil, nil, err
	}
	reading := time.Since(began)
	if r.Synthetic == nil && !r.excludesZero() && r.Penalty == "" {
		if err := set.Compact(); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", r.Data, err)
		}
	}
	return &Instance{
		Name: name, Columns: set.Columns, FirstIndex: set.FirstIndex, Numbers: set.Numbers, Indices: set.Indices, Width: set.Width,
		Omitted: set.Omitted, Notes: set.Notes, Reading: reading,
	}, set, nil
}

// digest adds any bounds or penalty to the parts.
func (r Request) digest(parts ...any) string {
	if r.bounded() {
		parts = append(parts, r.Lower, r.Upper)
	}
	if r.Path > 0 {
		parts = append(parts, "path", r.Path)
	}
	if r.Penalty != "" {
		parts = append(parts, r.penaltyHash)
	}
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%x", sum[:8])
}
