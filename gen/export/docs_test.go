package export

import (
	"bytes"
	"context"
	"os"
	"regexp"
	"testing"

	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/spec"
)

// example matches a YAML block whose first line names its file, and the error that may follow it.
var example = regexp.MustCompile("(?s)```yaml\n(# (\\w+\\.yaml).*?)```\n(?:\n```text\n(.*?)\n```)?")

// TestDocumentedSpecs compiles the pages' specs, and checks their solvers in the
// interpreter. .ci/install-test runs the tutorial's commands.
func TestDocumentedSpecs(t *testing.T) {
	var pages []byte
	for _, name := range []string{"tutorial", "language"} {
		page, err := os.ReadFile("../../docs/" + name + ".md")
		must(t, err)
		pages = append(pages, page...)
	}
	examples := example.FindAllStringSubmatch(string(pages), -1)
	if blocks := bytes.Count(pages, []byte("```yaml")); len(examples) != blocks || blocks == 0 {
		t.Fatalf("%d of %d YAML blocks name their file", len(examples), blocks)
	}
	t.Chdir(t.TempDir())
	for _, e := range examples {
		text, name, refusal := e[1], e[2], e[3]
		must(t, os.WriteFile(name, []byte(text), 0o644))
		p, err := Open(name)
		if err == nil {
			_, err = p.Files(p.Name)
		}
		if refusal != "" {
			if err == nil || err.Error() != refusal {
				t.Errorf("got %v\nwant %s", err, refusal)
			}
			continue
		}
		must(t, err)
		if s, err := spec.LoadSolver(name); err == nil {
			report, err := conformance.Check(context.Background(), conformance.Subject{Spec: s, Formulas: s}, conformance.Options{Quick: true})
			must(t, err)
			must(t, report.Err())
		}
	}
}
