package explain

import (
	"slices"

	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

var responses = map[string]string{
	"classes": "classes; b is +1 or -1",
	"counts":  "counts; b is not negative",
	"labels":  "labels; z has a score for each class, and b is 1 for the row's own class and 0 for the others",
}

// LossText returns the formula of l, and what the compiler derives from it.
func LossText(l *spec.Loss) string {
	response, certified := responses[l.Response], "no, since it is not said to be convex"
	if response == "" {
		response = "real"
	}
	if l.Convex {
		certified = "yes, since it is said to be convex"
	}
	return title(heading(l)) + "Response: " + response + "\nCertified: " + certified + "\n" + headed("\nFormulas", formulaText(lossBlocks(l)))
}

// LossLaTeX returns a document that sets the formulas of l.
func LossLaTeX(l *spec.Loss) string { return document(heading(l), lossBlocks(l)) }

func heading(l *spec.Loss) *spec.Solver {
	s := new(spec.Solver)
	s.Name, s.Doc, s.Source = l.Name, l.Doc, l.Source
	return s
}

func lossBlocks(l *spec.Loss) []spec.Block {
	assign := func(name string, value *formula.Expr) *formula.Stmt {
		return &formula.Stmt{Target: formula.Ident(name), Value: value}
	}
	written := spec.Block{Name: "written", Body: []*formula.Stmt{assign("loss", l.Formula)}}
	if l.Conjugate != nil {
		written.Body = append(written.Body, assign("conjugate", l.Conjugate))
	}
	derived := &formula.Stmt{Body: []*formula.Stmt{assign("loss", l.Value), assign("slope", l.Slope), assign("bend", l.Bend)}}
	if l.Totals != nil {
		for _, total := range slices.Backward(l.Totals.List) {
			if derived.Reads(total.Name) {
				reduced := &formula.Expr{Op: formula.Call, Name: total.Kind, Args: []*formula.Expr{total.Of}}
				derived.Body = slices.Insert(derived.Body, 0, assign(total.Name, reduced))
			}
		}
	}
	return []spec.Block{written, {Name: "derived", Body: derived.Body}}
}
