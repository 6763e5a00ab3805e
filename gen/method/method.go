// Package method writes a compiled array.Program as a Go type with one function
// for each of the driver's entries. It decides nothing.
package method

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/array"
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers"
)

// The packages that generated methods import.
const (
	SolversPath = "github.com/optbench/optbench/solvers"
	storePath   = SolversPath + "/store"
	linalgPath  = SolversPath + "/linalg"
	panelPath   = SolversPath + "/panel"
)

type writer struct {
	*array.Program
	names       *emit.Namer
	identifiers map[string]string
	entry       string
	// tiled is set inside a loop over tiles.
	tiled bool

	// fields and locals are the variables that the code so far has mentioned.
	fields, locals array.Names

	kernels []*kernel.Kernel
	byBody  map[string]*kernel.Kernel
}

// Write adds to f the type "method", its constructor newMethod(solvers.Values)
// and Allocate(n). Each entry takes a pointer to the type work. Write returns
// the kernels that they call, which the caller must emit in the same package.
func Write(f *jen.File, names *emit.Namer, p *array.Program, params []solvers.Param, work jen.Code) []*kernel.Kernel {
	w := &writer{
		Program: p, names: names, identifiers: map[string]string{},
		fields: array.Names{}, byBody: map[string]*kernel.Kernel{},
	}
	f.ImportNames(map[string]string{SolversPath: "solvers", storePath: "store", linalgPath: "linalg", panelPath: "panel"})
	names.Reserve("m", "w", "method", "newMethod", "Allocate", "store", "linalg", "panel", "from", "to")
	for _, entry := range p.Driver.Entries {
		names.Reserve(exported(entry.Name))
	}
	var functions []jen.Code
	for _, entry := range p.Driver.Entries {
		functions = append(functions, w.function(entry.Name, work))
	}
	if w.fields[array.History] {
		w.fields[p.Keep] = true
	}
	var members, allocations []jen.Code
	for _, name := range slices.Sorted(maps.Keys(w.fields)) {
		storage, value := w.storage(name)
		members = append(members, jen.Id(w.identifier(name)).Add(storage))
		if value != nil {
			allocations = append(allocations, w.variable(name).Op("=").Add(value))
		}
		if p.Classes[name] == array.Symmetric {
			functions = append(functions, w.band(name))
		}
	}
	settings := jen.Dict{}
	for _, param := range params {
		if w.fields[param.Name] {
			settings[jen.Id(w.identifier(param.Name))] = jen.Id("values").Index(jen.Lit(param.Name))
		}
	}

	f.Comment("method holds the spec's parameters, its state, and the vectors that it works in.")
	f.Type().Id("method").Struct(members...).Line()
	f.Func().Id("newMethod").Params(usedAs("values", len(settings) > 0).Qual(SolversPath, "Values")).Op("*").Id("method").
		Block(jen.Return(jen.Op("&").Id("method").Values(settings))).Line()
	f.Add(receiver()).Id("Allocate").Params(usedAs("n", len(allocations) > 0).Int()).Block(allocations...).Line()
	for _, function := range functions {
		f.Add(function).Line()
	}
	return w.kernels
}

func (w *writer) function(entry string, work jen.Code) jen.Code {
	w.entry, w.locals = entry, array.Names{}
	statements := w.block(w.Bodies[entry])
	var declarations []jen.Code
	for _, class := range []array.Class{array.Slot, array.Number} {
		var list []jen.Code
		var storage jen.Code
		for _, name := range slices.Sorted(maps.Keys(w.locals)) {
			if w.Classes[name] == class {
				list = append(list, jen.Id(w.identifier(name)))
				storage, _ = w.storage(name)
			}
		}
		if list != nil {
			declarations = append(declarations, jen.Var().List(list...).Add(storage))
		}
	}
	reads, writes := array.Effects(w.Bodies[entry]...)
	usesWork := false
	for name := range w.Driver.Fields {
		usesWork = usesWork || reads[name] || writes[name]
	}
	return receiver().Id(exported(entry)).Params(usedAs("w", usesWork).Op("*").Add(work)).Block(append(declarations, statements...)...)
}

// storage returns a variable's type, and its value for n unknowns if it needs one.
func (w *writer) storage(name string) (storage, value jen.Code) {
	n, floats := jen.Id("n"), jen.Index().Float64()
	keep := func() jen.Code { return jen.Int().Call(jen.Id("m").Dot(w.identifier(w.Keep))) }
	switch w.Classes[name] {
	case array.Slot:
		return jen.Int(), nil
	case array.Vector:
		return floats, jen.Qual(storePath, "Vector").Call(n)
	case array.View:
		return floats, nil
	case array.Numbers:
		return floats, jen.Make(floats, keep())
	case array.Vectors:
		return jen.Index().Add(floats), jen.Qual(storePath, "Vectors").Call(keep(), n)
	case array.Ring:
		return jen.Qual(storePath, "Ring"), jen.Qual(storePath, "NewRing").Call(keep())
	case array.Subset:
		return jen.Qual(storePath, "Subset"), jen.Qual(storePath, "NewSubset").Call(n)
	case array.Gram:
		return jen.Qual(panelPath, "Gram"), jen.Qual(panelPath, "NewGram").Call(keep())
	case array.System:
		return jen.Qual(linalgPath, "System"), jen.Qual(linalgPath, "NewSystem").Call(n)
	case array.Symmetric:
		return jen.Qual(storePath, "Symmetric"),
			jen.Qual(storePath, "NewSymmetric").Call(n, jen.Lit(w.Ranks[name]), jen.Id("m").Dot(w.bandName(name)))
	}
	if name == "n" {
		return jen.Float64(), jen.Float64().Call(n)
	}
	return jen.Float64(), nil
}

// identifier keeps a capital, so that S and s stay apart as they are in the spec.
func (w *writer) identifier(name string) string {
	if w.identifiers[name] == "" {
		if unicode.IsUpper([]rune(name)[0]) {
			w.identifiers[name] = w.names.Exported(name)
		} else {
			w.identifiers[name] = w.names.Fresh(name)
		}
	}
	return w.identifiers[name]
}

func (w *writer) variable(name string) *jen.Statement {
	if field := w.Driver.Fields[name]; field != "" {
		return jen.Id("w").Dot(field)
	}
	if class := w.Classes[name]; w.Kept[name] || class != array.Number && class != array.Slot {
		w.fields[name] = true
		return jen.Id("m").Dot(w.identifier(name))
	}
	w.locals[name] = true
	return jen.Id(w.identifier(name))
}

func (w *writer) reference(ref string) *jen.Statement {
	variable, slot, field := array.Split(ref)
	switch code := w.variable(variable); {
	case slot != "":
		return code.Index(w.reference(slot))
	case field == "Stored":
		return jen.Float64().Call(code.Dot(field))
	case field != "":
		return code.Dot(field)
	default:
		return code
	}
}

func receiver() *jen.Statement { return jen.Func().Params(jen.Id("m").Op("*").Id("method")) }

func usedAs(name string, used bool) *jen.Statement {
	if used {
		return jen.Id(name)
	}
	return jen.Id("_")
}

func exported(entry string) string { return strings.ToUpper(entry[:1]) + entry[1:] }
