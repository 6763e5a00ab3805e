package emit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
)

// Kernels returns the files, all named kernels_gen*, that hold a package's
// kernels. Each becomes a function of its Name with its Signature. The names
// with Go and AVX2 appended are taken too, by its two forms.
func Kernels(pkg, origin string, kernels []*kernel.Kernel) ([]File, error) {
	if len(kernels) == 0 {
		return nil, nil
	}
	portable := NewFile(pkg, origin)
	withAsm, withoutAsm := NewFile(pkg, origin), NewFile(pkg, origin)
	withAsm.HeaderComment("//go:build !purego")
	withoutAsm.HeaderComment("//go:build !amd64 || purego")
	var loops []*loop
	var pairs []jen.Code
	for _, k := range kernels {
		l, err := newLoop(k)
		if err != nil {
			return nil, fmt.Errorf("%s: kernel %s: %w", origin, k.Name, err)
		}
		loops = append(loops, l)
		portable.Add(l.entry()).Line().Line().Add(l.portable()).Line()
		withAsm.Comment("//go:noescape").Line().Add(l.declaration()).Line()
		withoutAsm.Add(l.stub()).Line()
		pairs = append(pairs, jen.Line().Values(
			jen.Id("Name").Op(":").Lit(l.name), jen.Id("Go").Op(":").Id(l.goName()), jen.Id("AVX2").Op(":").Id(l.asmName())))
	}
	withAsm.Func().Id("init").Params().Block(jen.Qual(simdPath, "Register").Call(
		jen.Lit(origin), jen.Index().Qual(simdPath, "Kernel").Values(append(pairs, jen.Line())...)))

	text, err := assemble(origin, loops)
	if err != nil {
		return nil, fmt.Errorf("%s: assembling kernels: %w", origin, err)
	}
	files := []File{{"kernels_gen_amd64.s", text}}
	for i, f := range []*jen.File{portable, withAsm, withoutAsm} {
		file, err := Render("kernels_gen"+[]string{"", "_amd64", "_other"}[i]+".go", f)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// loop is a kernel made ready for both emitters.
type loop struct {
	*kernel.Graph
	name string
	doc  []string
	sig  kernel.Signature
	// inputs are the values, constants apart, that are the same at every
	// index. The entry computes them, and both forms take them as scalars.
	inputs []*kernel.Expr

	names                    Namer
	arrays, scalars, results map[string]string
	inputNames               []string
}

func newLoop(k *kernel.Kernel) (*loop, error) {
	l := &loop{Graph: k.Graph(), name: k.Name, doc: k.Doc, sig: k.Signature()}
	if len(l.sig.Arrays) == 0 {
		return nil, errors.New("it has no array to loop over")
	}
	reduced := map[string]bool{}
	for _, step := range l.Effects {
		if step.Value.IsTruth() {
			return nil, fmt.Errorf("%s is a truth value, which only Let can take", step.Name)
		}
		if step.Action.Reduces() {
			if reduced[step.Name] {
				return nil, fmt.Errorf("two reductions are named %s", step.Name)
			}
			reduced[step.Name] = true
		}
	}
	l.findInputs()

	l.names.Reserve("i", "n", "half", "first", l.name, l.goName(), l.asmName())
	declare := func(names []string) map[string]string {
		ids := map[string]string{}
		for _, name := range names {
			ids[name] = l.names.Fresh(name)
		}
		return ids
	}
	l.arrays, l.scalars, l.results = declare(l.sig.Arrays), declare(l.sig.Scalars), declare(l.sig.Results)
	for _, e := range l.inputs {
		id := l.scalars[e.Name]
		if e.Op != kernel.Scalar {
			id = l.names.Fresh("c")
		}
		l.inputNames = append(l.inputNames, id)
	}
	return l, nil
}

func (l *loop) findInputs() {
	varies, seen := map[*kernel.Expr]bool{}, map[*kernel.Expr]bool{}
	for _, e := range l.Nodes {
		varies[e] = e.Op == kernel.Element || slices.ContainsFunc(e.Args, func(a *kernel.Expr) bool { return varies[a] })
	}
	var visit func(*kernel.Expr)
	visit = func(e *kernel.Expr) {
		if seen[e] || e.Op == kernel.Const {
			return
		}
		seen[e] = true
		if !varies[e] && !e.IsTruth() {
			l.inputs = append(l.inputs, e)
			return
		}
		for _, a := range e.Args {
			visit(a)
		}
	}
	for _, step := range l.Effects {
		visit(step.Value)
	}
}

func (l *loop) goName() string  { return l.name + "Go" }
func (l *loop) asmName() string { return l.name + "AVX2" }

// stores reports whether the loop writes to the array.
func (l *loop) stores(array string) bool {
	return slices.ContainsFunc(l.Effects, func(s kernel.Step) bool { return s.Action == kernel.Store && s.Name == array })
}
