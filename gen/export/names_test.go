package export

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/gen/toolchain"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// awkward names mean something to Go, to its assembler or to YAML, or are not ASCII.
var awkward = strings.Fields(`type φ init main func range go len float64 nil true iota Φ phi λ1 变量 é
	AX X0 Y1 R14 SB FP SP PC ret NOSPLIT TEXT no New Params`)

var word = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// ownNames returns the names that the author of s chose.
func ownNames(s *spec.Solver) (names []string) {
	for _, p := range s.Params {
		names = append(names, p.Name)
	}
	if s.History != nil {
		names = slices.Concat(names, s.History.Vectors, s.History.Scalars)
	}
	for _, b := range s.Blocks {
		formula.WalkBlock(b.Body, func(statement *formula.Stmt) bool {
			if statement.Target != nil && !statement.Implicit {
				names = append(names, statement.Target.Name)
			}
			return true
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// compilerNames returns the words of the compiled form of s, and of its Go code.
func compilerNames(t *testing.T, s *spec.Solver) []string {
	compiled, err := gen.Explain(s)
	must(t, err)
	files, err := gen.Solver(s, "p")
	must(t, err)
	text := compiled.Program
	for _, f := range files {
		if strings.HasSuffix(f.Name, ".go") {
			text += regexp.MustCompile(`//.*|".*"`).ReplaceAllString(string(f.Data), "")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(word.FindAllString(text, -1))))
}

// renamed returns a copy of s in which names from pool, as far as the language
// allows them, replace its own. It also returns the rest of the pool.
func renamed(t *testing.T, s *spec.Solver, name string, pool []string) (string, []string) {
	data, err := spec.Flatten(s.Name, name)
	must(t, err)
	text := regexp.MustCompile(`(?m)^(doc|source|name):.*|#.*`).ReplaceAllString(string(data), "")
	for _, old := range ownNames(s) {
		words := word.FindAllString(text, -1)
		pool = slices.DeleteFunc(pool, func(w string) bool { return slices.Contains(words, w) })
		for i, next := range pool[:min(len(pool), 3)] {
			attempt := word.ReplaceAllStringFunc(text, func(w string) string {
				if w == old {
					return next
				}
				return w
			})
			// A parameter that the driver reads would be supplied anew.
			if c, err := spec.ParseSolver("x.yaml", []byte(attempt)); err == nil && len(c.Params) == len(s.Params) {
				text, pool = attempt, slices.Concat(pool[i+1:], pool[:i])
				break
			}
		}
	}
	return text + fmt.Sprintf("name: %s\ndoc: %q\n", name, hostileProse[0]), pool
}

const checkProgram = `package main

import (
	"context"
	"log"

	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
%s)

func main() {
	for path, a := range map[string]*solvers.Algorithm{%s} {
		s, err := spec.LoadSolver(path)
		if err != nil {
			log.Fatal(err)
		}
		report, err := conformance.Check(context.Background(), conformance.Compiled(a, s, nil), conformance.Options{Quick: true})
		if err != nil {
			log.Fatal(path, ": ", err)
		}
		if report.Verdict() != conformance.Pass {
			log.Fatal(path, ": ", report.Err())
		}
	}
}
`

// TestAnyNameCompiles builds renamed specs in a user's module, and holds the code to them.
func TestAnyNameCompiles(t *testing.T) {
	originals := []string{"bfgs", "owlqn-subspace"}
	if os.Getenv("OPTBENCH_SLOW") != "" {
		originals = append(originals, "adam", "sgd", "em", "em-bernoulli", "newton", "fista")
	}
	dir := userModule(t)
	var imports, entries string
	write := func(text string) {
		path := filepath.Join(dir, "spec.yaml")
		must(t, os.WriteFile(path, []byte(text), 0o644))
		p, err := Open(path)
		must(t, err)
		files, err := p.Files(filepath.Join(dir, p.Name))
		must(t, err)
		must(t, Write(filepath.Join(dir, p.Name), files))
		imports += fmt.Sprintf("\t%q\n", "example.com/lab/"+p.Name)
		entries += fmt.Sprintf("%q: %s.Algorithm, ", p.Name+"/"+specFile, p.Name)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pool, titles := slices.Clone(awkward), []string{"type", "φ", "init", "main"}
	for i, original := range originals {
		s, err := spec.LoadSolver(original)
		must(t, err)
		titles = append(titles, fmt.Sprint(i, "a"), fmt.Sprint(i, "b"))
		var text string
		if text, pool = renamed(t, s, titles[2*i], pool); len(pool) < 5 {
			pool = slices.Clone(awkward)
		}
		write(text)
		internal := compilerNames(t, s)
		random.Shuffle(len(internal), func(i, j int) { internal[i], internal[j] = internal[j], internal[i] })
		text, _ = renamed(t, s, titles[2*i+1], internal)
		write(text)
	}
	must(t, os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, checkProgram, imports, entries), 0o644))
	cmd := exec.Command("go", "run", ".")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// userModule returns the folder of a new module that depends on this one.
func userModule(t *testing.T) string {
	root, err := filepath.Abs("../..")
	must(t, err)
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		if name == "go.mod" {
			data = fmt.Appendf(nil, "%srequire %s v0.0.0\nreplace %[2]s => %q\n",
				strings.Replace(string(data), toolchain.Module, "example.com/lab", 1), toolchain.Module, root)
		}
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
