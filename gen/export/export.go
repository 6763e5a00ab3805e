// Package export writes specs as Go packages for a user's own module.
package export

import (
	"errors"
	"fmt"
	"go/build"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/loss"
	genproblem "github.com/optbench/optbench/gen/problem"
	"github.com/optbench/optbench/gen/toolchain"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/problem"
	"github.com/optbench/optbench/spec/yamlfile"
)

// specFile is the package's own copy of its spec, which its test reads.
const specFile = "spec_gen.yaml"

// Package is a spec that can be written as a Go package.
type Package struct {
	// Name suits both the package and its folder.
	Name string

	generate func(pkg string) ([]emit.File, error)
}

// Open loads a solver, or a loss or a problem, by its name or its file.
func Open(nameOrPath string) (*Package, error) {
	isLoss, isProblem := slices.Contains(spec.LossNames(), nameOrPath), slices.Contains(problem.Names(), nameOrPath)
	if spec.IsPath(nameOrPath) {
		root, err := yamlfile.Read(nameOrPath)
		if err != nil {
			return nil, err
		}
		has := func(key string) bool { return root.Get(key).Given() }
		isSolver := has("driver") || has("extends")
		isLoss = !isSolver && has("loss")
		isProblem = !isSolver && slices.ContainsFunc([]string{"objective", "residuals", "model", "equation"}, has)
	}
	switch {
	case isProblem:
		return openProblem(nameOrPath)
	case isLoss:
		return openLoss(nameOrPath)
	}
	return openSolver(nameOrPath)
}

func openSolver(nameOrPath string) (*Package, error) {
	s, err := spec.LoadSolver(nameOrPath)
	if err != nil {
		return nil, err
	}
	return &Package{packageName(s.Name), func(pkg string) ([]emit.File, error) {
		files, err := gen.Solver(s, pkg)
		if err != nil {
			return nil, err
		}
		text, err := spec.Flatten(nameOrPath, s.Name)
		if err != nil {
			return nil, err
		}
		test, err := conformanceTest(pkg, s.Name)
		return append(files, test, emit.File{Name: specFile, Data: append([]byte("# "+mark+". DO NOT EDIT.\n"), text...)}), err
	}}, nil
}

func conformanceTest(pkg, name string) (emit.File, error) {
	const conformance = toolchain.Module + "/conformance"
	f := emit.NewFile(pkg, name+".yaml")
	f.ImportName(conformance, "conformance")
	f.Func().Id("TestConformance").Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(
		jen.If(
			jen.Err().Op(":=").Qual(conformance, "TestAlgorithm").Call(jen.Id("Algorithm"), jen.Lit(specFile)),
			jen.Err().Op("!=").Nil(),
		).Block(jen.Id("t").Dot("Fatal").Call(jen.Err())))
	return emit.Render("conformance_gen_test.go", f)
}

func openLoss(nameOrPath string) (*Package, error) {
	l, err := spec.LoadLoss(nameOrPath)
	if err != nil {
		return nil, err
	}
	return &Package{packageName(l.Name), func(pkg string) ([]emit.File, error) { return loss.Generate(pkg, []*spec.Loss{l}) }}, nil
}

func openProblem(nameOrPath string) (*Package, error) {
	p, err := problem.Load(nameOrPath)
	if err != nil {
		return nil, err
	}
	return &Package{packageName(p.Name), func(pkg string) ([]emit.File, error) { return genproblem.Generate(pkg, p) }}, nil
}

// Files returns the package's files for the folder dir. They join the Go
// package that is there, or else take the folder's name.
func (p *Package) Files(dir string) ([]emit.File, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	pkg := packageName(filepath.Base(dir))
	existing, err := build.ImportDir(dir, 0)
	if _, mixed := errors.AsType[*build.MultiplePackageError](err); mixed {
		return nil, fmt.Errorf("%w; choose another folder", err)
	} else if existing.Name != "" {
		pkg = existing.Name
	}
	return p.generate(pkg)
}

func packageName(name string) string {
	var names emit.Namer
	// The go command gives these names, of a package or a folder, meanings of its own.
	names.Reserve("documentation", "internal", "testdata", "vendor")
	return names.Fresh(strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name)))
}
