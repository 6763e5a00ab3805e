package peers

import (
	"bytes"
	"embed"
	"fmt"
	"regexp"
)

//go:embed templates/peer.py templates/peer.c templates/go/main.go
var templates embed.FS

// Template is an adaptor for a user to fill in, and a suite that runs it.
type Template struct {
	// Source and Suite name the files, and Files holds their content.
	Source, Suite string
	Files         map[string][]byte
	// Build, which may be empty, and Command are lines for a shell.
	Build, Command string
}

var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)

// NewTemplate returns the adaptor of that name in python, c or go.
func NewTemplate(name, language string) (*Template, error) {
	if !plainName.MatchString(name) {
		return nil, fmt.Errorf("a peer's name must be a letter, and then letters, digits, - or _; %q is not", name)
	}
	t, template := &Template{Suite: name + "-suite.yaml", Command: "build/" + name}, ""
	switch language {
	case "python":
		template, t.Source, t.Command = "peer.py", name+".py", "python3 "+name+".py"
	case "c":
		template, t.Source, t.Build = "peer.c", name+".c", fmt.Sprintf("mkdir -p build && cc -O2 -o %s %s.c -lm", t.Command, name)
	case "go":
		template, t.Source, t.Build = "go/main.go", name+"/main.go", fmt.Sprintf("go build -o %s %s/main.go", t.Command, name)
	default:
		return nil, fmt.Errorf("a peer's language must be python, c or go, not %q", language)
	}
	source, _ := templates.ReadFile("templates/" + template)
	header, _ := sources.ReadFile("adaptors/peer.h")
	suite := fmt.Sprintf("peers:\n  - name: %q\n    command: [%s]\n", name, bytes.ReplaceAll([]byte(t.Command), []byte(" "), []byte(", ")))
	if t.Build != "" {
		suite += "    build: " + t.Build + "\n"
	}
	suite += fmt.Sprintf("solvers: [%q, lbfgs]\ngoals: [1e-3]\nmax_iterations: 2000\nproblems: [beale, himmelblau, quadratic, trigonometric]\n", name)
	t.Files = map[string][]byte{t.Suite: []byte(suite), t.Source: bytes.Replace(source, []byte("#include \"../adaptors/peer.h\"\n"), header, 1)}
	return t, nil
}
