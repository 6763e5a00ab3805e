package main

import (
	"log"
	"path"
	"path/filepath"
	"strings"

	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/gen/internal/lower/support"
	"github.com/optbench/optbench/internal/explain"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/problem"
)

// generators gives the files of each folder. The examples are compiled for tests alone.
var generators = map[string]func() ([]gen.File, error){
	"solvers":                              solverPackages,
	"solvers/mixture":                      support.Mixture,
	"solvers/rt/elementary":                support.Elementary,
	"solvers/rt/panel":                     support.Panel,
	"internal/tile":                        support.Tile,
	"internal/vector":                      support.Vector,
	"problems/linear/internal/storage":     support.Sparse,
	"problems/losses":                      compiled("losses", spec.LoadLoss, gen.Loss, spec.LossNames()),
	"solvers/penalties":                    compiled("penalties", spec.LoadPenalty, gen.Penalty, spec.PenaltyNames()),
	"problems/formulas":                    compiled("formulas", problem.Load, gen.Problem, append(problem.Names(), within("../spec/problems/nist")...)),
	"problems/formulas/internal/examples":  compiled("examples", problem.Load, gen.Problem, within("../problems/formulas/testdata", "../problems/formulas/testdata/degenerate")),
	"problems/formulas/internal/separable": support.Separable,
	"docs":                                 algorithmsPage,
}

func within(dirs ...string) (paths []string) {
	for _, dir := range dirs {
		found, _ := filepath.Glob(dir + "/*.yaml") // the pattern is valid
		paths = append(paths, found...)
	}
	return paths
}

// loadAll ends the command if a spec is faulty.
func loadAll[S any](load func(string) (S, error), names []string) []S {
	return ir.Map(names, func(name string) S {
		s, err := load(name)
		if err != nil {
			log.Fatal(err)
		}
		return s
	})
}

func compiled[S any](pkg string, load func(string) (S, error), compile func(string, ...S) ([]gen.File, error), names []string) func() ([]gen.File, error) {
	return func() ([]gen.File, error) { return compile(pkg, loadAll(load, names)...) }
}

// solverPackages gives a package for each shipped solver, and package builtin, which lists them.
func solverPackages() (all []gen.File, err error) {
	var algorithms []*ir.Expr
	for _, s := range loadAll(spec.LoadSolver, spec.SolverNames()) {
		pkg := strings.ReplaceAll(s.Name, "-", "")
		files, err := gen.Solver(s, pkg)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			all = append(all, gen.File{Name: path.Join(pkg, f.Name), Data: f.Data})
		}
		algorithms = append(algorithms, ir.Global(path.Join(ir.Solvers, pkg), "Algorithm", nil))
	}
	out := golang.NewPackage("builtin", "the solver specs").In("builtin/builtin_gen.go")
	out.Document("Package builtin lists the solvers that are compiled into optbench.")
	list := ir.Build(ir.Record, ir.SliceOf(ir.PointerTo(ir.Named(ir.Solvers, "Algorithm"))), algorithms...)
	out.Var(ir.Global("", "Algorithms", nil), list, "Algorithms holds one entry for each spec.")
	files, err := out.Files()
	return append(all, files...), err
}

func algorithmsPage() ([]gen.File, error) {
	page, err := explain.Markdown(loadAll(spec.LoadSolver, spec.SolverNames()))
	return []gen.File{{Name: "algorithms.md", Data: []byte(page)}}, err
}
