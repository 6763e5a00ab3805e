// Command check is compiled together with the test specs. It holds the code of
// each to the interpreter.
package main

import (
	"context"
	"log"

	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/spec"
)

func main() {
	for _, a := range algorithms {
		s, err := spec.LoadSolver("testdata/" + a.Name + "/" + a.Name + ".yaml")
		if err != nil {
			log.Fatal(err)
		}
		report, err := conformance.Check(context.Background(), conformance.Compiled(a, s, nil), conformance.Options{})
		if err != nil {
			log.Fatal(err)
		}
		for _, r := range report.Results {
			// Only these two are whole models, and have a likelihood to maximise.
			if (r.Layer == conformance.Kernels || a.Name == "multinomial" || a.Name == "gamma") && (r.Failure != nil || r.Passed == 0) {
				log.Fatalf("%s: %s\n%v", a.Name, r.Name, report)
			}
		}
	}
}
