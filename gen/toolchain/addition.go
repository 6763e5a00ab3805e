package toolchain

import (
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/loss"
	genproblem "github.com/optbench/optbench/gen/problem"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/problem"
)

// Module is the path of optbench's module.
const Module = "github.com/optbench/optbench"

// Addition is a package to link into optbench.
type Addition struct {
	// pkg holds the spec's hash, so a cached program needs no call of generate.
	pkg      string
	generate func(pkg string) ([]emit.File, error)
	// link adds to f what makes the package, given its import path, known to the program.
	link func(f *jen.File, path string)
}

// Solver returns the addition after which package registry has code for s.
func Solver(s *spec.Solver) Addition {
	return Addition{
		pkg:      "solver" + s.Hash,
		generate: func(pkg string) ([]emit.File, error) { return gen.Solver(s, pkg) },
		link: func(f *jen.File, path string) {
			f.Func().Id("init").Params().Block(jen.Qual(Module+"/solvers/registry", "Add").Call(jen.Qual(path, "Algorithm")))
		},
	}
}

// Loss returns the addition after which package losses lists l.
func Loss(l *spec.Loss) Addition {
	return Addition{
		pkg:      "loss" + l.Hash,
		generate: func(pkg string) ([]emit.File, error) { return loss.Generate(pkg, []*spec.Loss{l}) },
		link: func(f *jen.File, path string) {
			all := jen.Qual(Module+"/problems/losses", "All")
			f.Func().Id("init").Params().Block(jen.Add(all).Op("=").Append(all, jen.Qual(path, "All").Op("...")))
		},
	}
}

// Problem returns the addition after which package formulas can open p.
func Problem(p *problem.Spec) Addition {
	return Addition{
		pkg:      "problem" + p.Code,
		generate: func(pkg string) ([]emit.File, error) { return genproblem.Generate(pkg, p) },
		link:     func(f *jen.File, path string) { f.Anon(path) },
	}
}

// files returns the package and the file that links it in, named from the module's root.
func (a Addition) files() ([]emit.File, error) {
	files, err := a.generate(a.pkg)
	if err != nil {
		return nil, err
	}
	dir := path.Join("user", a.pkg)
	for i := range files {
		files[i].Name = path.Join(dir, files[i].Name)
	}
	f := emit.NewFile("main", "a user's spec")
	a.link(f, path.Join(Module, dir))
	link, err := emit.Render(path.Join(command, a.pkg+"_gen.go"), f)
	return append(files, link), err
}
