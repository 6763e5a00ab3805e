package gobench

import (
	"bytes"
	"context"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// goPackage is a package as "go list" describes it.
type goPackage struct {
	ImportPath, Dir                                    string
	Match                                              []string
	GoFiles, TestGoFiles, XTestGoFiles, InvalidGoFiles []string
	Error                                              *struct{ Err string }

	// functions are its benchmark functions. There may be more if it is malformed.
	functions []string
	malformed bool
	program   string
}

// target is the package's name for "go test", which has none for one that is given as files.
func (p *goPackage) target() string {
	if p.ImportPath == "command-line-arguments" {
		return p.Dir
	}
	return p.ImportPath
}

// list finds the packages and their benchmark functions, without building anything.
func (t *Tree) list(ctx context.Context, o Options) error {
	if t.listed {
		return nil
	}
	if err := t.configure(ctx, o.Tags); err != nil {
		return err
	}
	t.absent = map[string]string{}
	if _, err := os.Stat(t.here()); err != nil {
		return nil // The current folder is newer than the revision.
	}
	patterns := slices.Clone(o.Packages)
	for i, pattern := range patterns {
		if filepath.IsAbs(pattern) {
			patterns[i] = t.place(pattern)
		}
	}
	listing, err := t.goCommand(ctx, t.here(), slices.Concat([]string{"list", "-e", "-json"}, t.flags, []string{"--"}, patterns)...)
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		p := new(goPackage)
		if err := decoder.Decode(p); err != nil {
			return err
		}
		if p.Error == nil || len(p.GoFiles)+len(p.TestGoFiles)+len(p.XTestGoFiles)+len(p.InvalidGoFiles) > 0 {
			p.findFunctions()
			t.packages = append(t.packages, p)
		} else if i := slices.IndexFunc(patterns, func(pattern string) bool { return slices.Contains(p.Match, pattern) }); i >= 0 {
			t.absent[o.Packages[i]] = p.Error.Err
		}
	}
	t.listed = true
	return nil
}

var benchmarkFunction = regexp.MustCompile(`^Benchmark($|\P{Ll})`)

func (p *goPackage) findFunctions() {
	p.malformed = slices.ContainsFunc(p.InvalidGoFiles, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			p.malformed = true
			continue
		}
		for _, declaration := range file.Decls {
			f, ok := declaration.(*ast.FuncDecl)
			if ok && f.Recv == nil && benchmarkFunction.MatchString(f.Name.Name) && !slices.Contains(p.functions, f.Name.Name) {
				p.functions = append(p.functions, f.Name.Name)
			}
		}
	}
}
