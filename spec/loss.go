package spec

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/yamlfile"
)

//go:embed losses/*.yaml
var lossFiles embed.FS

// Loss is a checked loss spec: what one row of a linear model costs.
type Loss struct {
	Name, Doc, Source string
	// Hash covers what the spec computes and claims, and none of its prose.
	Hash string
	// Response is "real", "classes" or "counts".
	Response string
	// Convex is the spec's claim that the loss is convex in z.
	Convex bool
	// Formula is the loss as written, with its definitions expanded. Value is its
	// stable form, and Slope and Bend are its derivatives in z. Their only names
	// are z, the row's score, and b, its response.
	Formula, Value, Slope, Bend *formula.Expr
}

// LossNames returns the names of the shipped losses, in order.
func LossNames() []string {
	names, _ := fs.Glob(lossFiles, "losses/*.yaml") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".yaml")
	}
	return names
}

// LoadLoss loads and checks a shipped loss, or the file at a path.
// A fault in a file is a *formula.Error.
func LoadLoss(nameOrPath string) (*Loss, error) {
	if IsPath(nameOrPath) {
		root, err := yamlfile.Read(nameOrPath)
		if err != nil {
			return nil, err
		}
		return checkLoss(root)
	}
	file := "losses/" + nameOrPath + ".yaml"
	data, err := lossFiles.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("no loss is named %q; %s", nameOrPath, yamlfile.Hint(nameOrPath, LossNames()))
	}
	return ParseLoss("spec/"+file, data)
}

// ParseLoss is LoadLoss for a file, at the given path, that has already been read.
func ParseLoss(path string, data []byte) (*Loss, error) {
	root, err := yamlfile.Parse(path, data)
	if err != nil {
		return nil, err
	}
	return checkLoss(root)
}

func checkLoss(root *yamlfile.Node) (*Loss, error) {
	root.Allow("name", "doc", "source", "response", "convex", "define", "loss")
	l := &Loss{
		Name: draft{root}.name(), Doc: root.Get("doc").Text(), Source: root.Get("source").Text(),
		Response: root.Get("response").OneOf("real", "classes", "counts"), Convex: root.Get("convex").Bool(),
	}
	defines, written := root.Get("define").Block(), root.Need("loss").Expr()
	err := root.Err()
	if err != nil {
		return nil, err
	}
	if l.Formula, err = expandLoss(defines, written); err != nil {
		return nil, err
	}
	if err := checkScalar(l.Formula, false); err != nil {
		return nil, err
	}
	if l.Value = formula.Simplify(l.Formula); !formula.Mentions(l.Value, "z") {
		return nil, formula.Errorf(written.Pos, "the loss does not depend on z").WithCure("z is the row's score a·x, and b its response")
	}
	if l.Slope, err = formula.Derivative(l.Value, "z"); err != nil {
		return nil, err
	}
	if l.Bend, err = formula.Derivative(l.Slope, "z"); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(fmt.Appendln(nil, l.Response, l.Convex, l.Formula))
	l.Hash = fmt.Sprintf("%x", sum[:8])
	return l, nil
}

// expandLoss writes out the definitions in a loss. A named value is treated as
// a function of nothing, so the expander's limits cover both.
func expandLoss(defines []*formula.Stmt, loss *formula.Expr) (*formula.Expr, error) {
	functions, values := formula.Functions{}, map[string]*formula.Expr{"pi": formula.Num(math.Pi)}
	for _, s := range defines {
		if s.Kind != formula.Define && (s.Kind != formula.Assign || s.Target.Op != formula.Name) {
			return nil, formula.Errorf(s.Pos, "define holds only values and functions").WithCure("write name = formula, or name(a, b) = formula")
		}
		name := s.Target.Name
		if _, builtin := builtins[name]; builtin || name == "z" || name == "b" || functions[name] != nil || values[name] != nil {
			return nil, formula.Errorf(s.Pos, "%s is already defined", name)
		}
		functions[name] = s
		if s.Kind == formula.Assign {
			values[name] = &formula.Expr{Op: formula.Call, Name: name, Pos: s.Pos}
		}
	}
	known := append(slices.Sorted(maps.Keys(values)), "z", "b")
	for _, s := range slices.Concat(defines, []*formula.Stmt{{Target: formula.Ident("loss"), Value: loss}}) {
		visible, names := maps.Clone(values), slices.Clone(known)
		for _, param := range s.Target.Args {
			delete(visible, param.Name)
			names = append(names, param.Name)
		}
		if err := checkNames(s.Value, names); err != nil {
			return nil, err
		}
		s.Value = formula.Substitute(s.Value, visible)
	}
	return functions.Expand(formula.Substitute(loss, values))
}

func checkNames(e *formula.Expr, known []string) (err error) {
	formula.Walk(e, func(e *formula.Expr) bool {
		if err == nil && e.Op == formula.Name && !slices.Contains(known, e.Name) {
			err = formula.Errorf(e.Pos, "unknown name %s", e.Name).WithCure("a loss reads the row's score z, its response b, and the names under define")
		}
		return err == nil
	})
	return err
}

// checkScalar requires e to be a number, or a truth value, that a kernel can compute.
func checkScalar(e *formula.Expr, truth bool) error {
	logical := e.Op == formula.Not || e.Op == formula.And || e.Op == formula.Or
	switch isTruth := logical || e.Op >= formula.Less && e.Op <= formula.NotEqual; {
	case e.Op == formula.Index || e.Op == formula.List || e.Op == formula.Over || e.Op == formula.Transpose ||
		e.Op == formula.ElemMul || e.Op == formula.ElemDiv:
		return formula.Errorf(e.Pos, "a loss is a formula in scalars, for one row")
	case isTruth && !truth:
		return formula.Errorf(e.Pos, "this is a truth value, where a number is needed").WithCure("write 1 if ... else 0")
	case truth && !isTruth:
		return formula.Errorf(e.Pos, "this is a number, where a comparison is needed")
	case e.Op == formula.Call && builtins[e.Name].elementwise == 0:
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(builtins)), func(name string) bool { return builtins[name].elementwise == 0 })
		return formula.Errorf(e.Pos, "a loss cannot call %s", e.Name).WithCure(yamlfile.Hint(e.Name, names))
	case e.Op == formula.Call && builtins[e.Name].elementwise != len(e.Args):
		return formula.Errorf(e.Pos, "%s takes %d argument(s), but is given %d", e.Name, builtins[e.Name].elementwise, len(e.Args))
	}
	for i, a := range e.Args {
		if err := checkScalar(a, logical || e.Op == formula.Cases && i == 0); err != nil {
			return err
		}
	}
	return nil
}
