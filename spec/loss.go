package spec

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/spec/formula"
)

//go:embed losses/*.yaml losses/examples/*.yaml
var lossFiles embed.FS

// Loss is a checked loss spec: what one row of a linear model costs.
type Loss struct {
	Name, Doc, Source string
	// Hash covers what the spec computes and claims, and none of its prose.
	// Code also covers what changes no objective: the conjugate, and Likelihood.
	Hash, Code string
	// Response is "real", "classes", "counts" or "labels".
	Response string
	// Convex is the spec's claim that the loss is convex in z.
	// Likelihood is its claim that the loss is a negative log-likelihood with no scale to estimate.
	Convex, Likelihood bool
	// Formula is the loss as written, with its definitions expanded. Value is its
	// stable form, and Slope and Bend are its derivatives in z. Their only names
	// are z, the row's score, and b, its response.
	Formula, Value, Slope, Bend *formula.Expr
	// Conjugate, if the spec states it, is the greatest u·z − loss, as a formula in u and b.
	Conjugate *formula.Expr

	// Totals is set if the response is "labels". Then z and b have an element for each class, and Slope and Bend give
	// one element each. Off the diagonal, the Hessian is the sum of the outer products of Pairs. All of these may read the totals.
	Totals *formula.Totals
	Pairs  [][2]*formula.Expr

	root *yamlfile.Node
}

// Place returns where a key of the spec is written.
func (l *Loss) Place(key string) formula.Pos { return l.root.Get(key).KeyPos }

// WithFormula returns the loss with another checked formula, of which only a scalar one is differentiated again.
func (l *Loss) WithFormula(e *formula.Expr) (_ *Loss, err error) {
	defer formula.Catch(&err)
	other := *l
	other.Formula = e
	if l.Totals == nil {
		other.differentiate()
	}
	return &other, nil
}

// IsLoss reports whether a name is that of a shipped loss, or a path that of a file that is meant as one.
func IsLoss(nameOrPath string) bool {
	if !IsPath(nameOrPath) {
		return slices.Contains(LossNames(), nameOrPath)
	}
	root, err := yamlfile.Read(nameOrPath)
	return err == nil && root.Get("loss").Given() && !root.Get("driver").Given() && !root.Get("extends").Given()
}

// LossNames returns the names of the shipped losses, in order.
func LossNames() []string {
	return slices.Sorted(maps.Keys(shippedLosses()))
}

// shippedLosses gives each one's file. The examples are shipped too.
func shippedLosses() map[string]string {
	files := map[string]string{}
	for _, pattern := range [...]string{"losses/*.yaml", "losses/examples/*.yaml"} {
		found, _ := fs.Glob(lossFiles, pattern) // the pattern is valid
		for _, file := range found {
			files[strings.TrimSuffix(path.Base(file), ".yaml")] = file
		}
	}
	return files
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
	file := shippedLosses()[nameOrPath]
	data, err := lossFiles.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("no loss is named %q, and the name of a loss's file ends in .yaml; %s", nameOrPath, yamlfile.Hint(nameOrPath, LossNames()))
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

func checkLoss(root *yamlfile.Node) (_ *Loss, err error) {
	defer formula.Catch(&err)
	root.Allow("name", "doc", "source", "response", "convex", "likelihood", "define", "loss", "conjugate")
	l := &Loss{
		Name: draft{root}.name(), Doc: root.Get("doc").Text(), Source: root.Get("source").Text(),
		Response: root.Get("response").OneOf("real", "classes", "counts", "labels"),
		Convex:   root.Get("convex").Bool(), Likelihood: root.Get("likelihood").Bool(), root: root,
	}
	defines, written := root.Get("define").Block(), root.Need("loss").Expr()
	var conjugate *formula.Expr
	if n := root.Get("conjugate"); n.Given() {
		conjugate = n.Expr()
	}
	if err := root.Err(); err != nil {
		return nil, err
	}
	if l.Response == "labels" {
		l.deriveForLabels(defines, written)
	} else {
		l.derive(defines, written)
	}
	if l.Slope.Op == formula.Number && l.Slope.Value == 0 {
		return nil, formula.Errorf(written.Pos, "the loss does not depend on z").WithCure("z is the row's score a·x, and b its response")
	}
	sum := sha256.Sum256(fmt.Appendln(nil, l.Response, l.Convex, l.Formula))
	l.Hash = fmt.Sprintf("%x", sum[:8])
	l.Code = l.Hash
	if conjugate != nil && l.Totals != nil {
		fail(conjugate.Pos, "leave it out", "no solver reads the conjugate of a loss with a score for each class")
	} else if conjugate != nil {
		l.Conjugate = checkLossFormula(lossKind, defines, conjugate, "u")
	}
	if l.Conjugate != nil || l.Likelihood {
		l.Code = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, l.Hash, l.Conjugate, l.Likelihood)))[:16]
	}
	return l, nil
}

func (l *Loss) derive(defines []*formula.Stmt, written *formula.Expr) {
	l.Formula = checkLossFormula(lossKind, defines, written, "z")
	l.differentiate()
}

func (l *Loss) differentiate() {
	l.Value = formula.Simplify(l.Formula)
	l.Slope = formula.Must(formula.Derivative(l.Value, "z"))
	l.Bend = formula.Must(formula.Derivative(l.Slope, "z"))
}

func (l *Loss) deriveForLabels(defines []*formula.Stmt, written *formula.Expr) {
	l.Formula, l.Totals = checkLossFormula(labelsKind, defines, written, "z"), &formula.Totals{Vector: "z"}
	if l.Formula.Shape != formula.Scalar {
		fail(written.Pos, "add up over the classes with sum(...)", "a row's loss is one number, and this is %s", describe(l.Formula.Shape))
	}
	for _, e := range formula.Nodes(l.Formula) {
		if e.Shape == formula.Matrix || e.Op == formula.Call && (e.Name == "any" || e.Name == "all") {
			fail(e.Pos, "", "a loss works element by element, and combines the classes by sum, max, min, norm or an inner product")
		}
	}
	l.Value = formula.Simplify(l.Totals.Split(l.Formula))
	l.Slope = l.Totals.Gradient(l.Value)
	l.Bend, l.Pairs = formula.Must(formula.Derivative(l.Slope, "z")), l.Totals.Pairs(l.Slope)
	for _, pair := range l.Pairs {
		l.Bend = formula.New(formula.Add, l.Bend, formula.New(formula.Mul, pair[0], pair[1]))
	}
}

// checkLossFormula returns a formula in b and the argument, with its definitions written out.
func checkLossFormula(k kind, defines []*formula.Stmt, loss *formula.Expr, argument string) *formula.Expr {
	c, shape := newChecker(k), formula.Scalar
	if k.allows(arrays) {
		shape = formula.Vector
	}
	c.reserve(fixed, shape, "a whole vector; for the score of the row's own class, write b'*z", argument, "b")
	c.show(argument, "b")
	for _, s := range formula.Must(formula.Unbranch(defines)) {
		if s.Kind != formula.Define && (s.Kind != formula.Assign || s.Target.Op != formula.Name) {
			fail(s.Pos, "write name = formula, or name(a, b) = formula", "define holds only values, functions and ifs")
		}
		name := s.Target.Name
		if c.symbols[name] != nil || c.defined[name] != nil {
			fail(s.Pos, "", "%s is already defined", name)
		}
		c.defined[name] = s
	}
	e := c.expand(loss)
	c.number(e)
	// A constant prints, and so is hashed, as its number.
	return formula.Rewrite(e, func(e *formula.Expr) *formula.Expr {
		if e.Op == formula.Number {
			e.Name = ""
		}
		return e
	})
}
