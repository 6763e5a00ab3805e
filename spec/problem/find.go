package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/yamlfile"
)

// Load reads the shipped problem of this name, or else the file at this path.
func Load(nameOrPath string) (*Spec, error) {
	if text, err := spec.ProblemFiles.ReadFile("problems/" + strings.ToLower(nameOrPath) + ".yaml"); err == nil {
		return Parse("spec/problems/"+strings.ToLower(nameOrPath)+".yaml", text)
	}
	root, err := yamlfile.Read(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(nameOrPath) == "" && !strings.ContainsRune(nameOrPath, os.PathSeparator) {
		cure := formula.DidYouMean(nameOrPath, Names())
		if cure == "" {
			cure = `"optbench list" shows them all`
		}
		return nil, fmt.Errorf("no problem is named %q; %s", nameOrPath, cure)
	} else if err != nil {
		return nil, err
	}
	return read(root)
}

// Parse reads a problem from the text of the file at path.
func Parse(path string, text []byte) (*Spec, error) {
	root, err := yamlfile.Parse(path, text)
	if err != nil {
		return nil, err
	}
	return read(root)
}

// Names lists the shipped problems, in order.
func Names() []string {
	files, _ := spec.ProblemFiles.ReadDir("problems") // the folder is embedded
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = strings.TrimSuffix(f.Name(), ".yaml")
	}
	return names
}

// Shipped returns the shipped problems. It panics if one of them is faulty.
func Shipped() []*Spec {
	var specs []*Spec
	for _, name := range Names() {
		s, err := Load(name)
		if err != nil {
			panic(err)
		}
		specs = append(specs, s)
	}
	return specs
}
