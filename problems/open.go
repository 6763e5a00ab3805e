package problems

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/solvers"
)

// Open reads or makes what r describes. It refuses a field that does not apply
// to the kind of problem, so that no setting is ignored in silence.
func Open(r Request) (*Instance, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	switch {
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
	case r.Problem == "" && r.Size > 0:
		return errors.New("size goes with a formula problem; the data sets its own")
	case r.Components > 0 && (modelled || r.L1 > 0):
		return errors.New("a mixture takes no loss, l1, l2, intercept or response")
	case r.Problem == "" && r.Components == 0 && r.Loss == "":
		return errors.New("data needs a loss, such as logistic or squares, or a number of components")
	case r.Synthetic != nil && r.Response != "":
		return errors.New("synthetic data has no named columns, so it takes no response")
	}
	return nil
}

func openMixture(r Request) (*Instance, error) {
	in, set, err := r.load(
		func() (*data.Set, error) { return data.ReadPoints(r.Data) },
		func() (*data.Set, error) { return r.Synthetic.Mixture(r.Components) })
	if err != nil {
		return nil, err
	}
	in.Problem = &solvers.Problem{Mixture: &solvers.Mixture{Data: set.A, Components: r.Components}}
	in.Hash = func() string { return digest(set.Hash(), r.Components) }
	return in, nil
}

func openLinear(r Request) (*Instance, error) {
	loss, err := losses.Load(r.Loss)
	if err != nil {
		return nil, err
	}
	in, set, err := r.load(func() (*data.Set, error) { return data.Read(r.Data, r.Response) }, func() (*data.Set, error) {
		switch loss.Response {
		case linear.Classes:
			return r.Synthetic.Classes()
		case linear.Counts:
			return r.Synthetic.Counts()
		}
		return r.Synthetic.Regression()
	})
	if err != nil {
		return nil, err
	}
	in.Model = &linear.Model{A: set.A, B: set.B, Loss: loss, L1: r.L1, L2: r.L2, Intercept: r.Intercept, Threads: max(r.Threads, 1)}
	if loss.Response == linear.Classes {
		in.Model.B, err = set.Signs()
	}
	if err == nil {
		in.Problem, err = in.Model.Problem()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(r.Data, in.Name), err)
	}
	in.Start = make([]float64, in.Model.Unknowns())
	in.Hash = func() string { return digest(set.Hash(), r.Response, loss.Hash, r.L1, r.L2, r.Intercept) }
	return in, nil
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
	return &Instance{Name: name, Columns: set.Columns, FirstIndex: set.FirstIndex, Notes: set.Notes, Reading: time.Since(began)}, set, nil
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%x", sum[:8])
}
