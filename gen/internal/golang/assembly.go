package golang

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/gen/internal/assembly"
	"github.com/optbench/optbench/gen/internal/ir"
)

// architectures lists those that have assembly.
var architectures = slices.Compact(ir.Map(assembly.Sets, func(s *assembly.Set) string { return s.Arch }))

// otherBuilds stands for the other architectures, and the tag purego.
const otherBuilds = "other"

func fileFor(build, extension string) string { return "kernels_gen_" + build + extension }

// runs returns the switch that says whether a set is in use.
func runs(set *assembly.Set) *ir.Expr { return ir.Global(ir.Simd, set.Name, ir.Truth) }

// form declares a routine's assembly for one set, and what stands in for it in the builds that never call it.
func (p *Package) form(name string, r *assembly.Routine, set *assembly.Set) *ir.Func {
	f := &ir.Func{Name: p.Fresh(name + " " + set.Name), Params: r.Params, Results: r.Results, Traits: ir.Assembly}
	standIn := *f
	standIn.Traits, standIn.Body = 0, []*ir.Stmt{ir.Do(ir.Routine("", "panic", nil).Call(ir.String("no " + set.Name + " in this build")))}
	for _, build := range append(slices.Clone(architectures), otherBuilds) {
		p.In(fileFor(build, ".go"))
		if build == set.Arch {
			p.file.Comment("//go:noescape")
			p.Func(f)
		} else {
			p.Func(&standIn)
		}
	}
	p.vectorised = append(p.vectorised, assembly.Function{Routine: r, Set: set, Name: f.Name})
	return f
}

// Routine writes a function that runs r in the best instruction set, and reports whether there was one.
func (p *Package) Routine(name string, r *assembly.Routine, doc ...string) {
	previous := p.file
	p.Reserve(name)
	var choice []*ir.Stmt
	for _, set := range r.Sets {
		choice = append(choice, ir.When(runs(set), ir.Do(p.form(name, r, set).Call(r.Params...)), ir.Give(ir.Bool(true))))
	}
	p.file = previous
	p.Func(&ir.Func{Name: name, Doc: doc, Params: r.Params, Results: ir.Returning(ir.Truth), Body: append(choice, ir.Give(ir.Bool(false)))})
}

// assemble returns a file of assembly for each architecture, and confines the declarations to their builds.
func (p *Package) assemble() (files []File, err error) {
	if len(p.vectorised) == 0 {
		return nil, nil
	}
	for _, arch := range architectures {
		text, err := assembly.Assemble(p.origin, slices.DeleteFunc(slices.Clone(p.vectorised), func(f assembly.Function) bool { return f.Set.Arch != arch }))
		if err != nil {
			return nil, err
		}
		files = append(files, File{fileFor(arch, ".s"), text})
		p.files[fileFor(arch, ".go")].HeaderComment("//go:build !purego")
	}
	p.files[fileFor(otherBuilds, ".go")].HeaderComment("//go:build !(" + strings.Join(architectures, " || ") + ") || purego")
	return files, nil
}
