package gen

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/gen/array"
	"github.com/optbench/optbench/spec"
)

// explainProgram words the cost of running each of the entries once.
func explainProgram(s *spec.Solver, p *array.Program, entries []string, driverVectors int) Explanation {
	c, memory, m := p.Cost(entries...), p.Memory(), "·"+p.Keep
	e := Explanation{
		Program: p.String(), Vectors: memory.Vectors + driverVectors, EntryVectors: memory.EntryVectors,
		Sweeps: polynomial(term{float64(c.EntrySweeps), m}, term{float64(c.Sweeps - c.EntrySweeps), ""}) + " over vectors",
		Flops: polynomial(term{float64(c.Factorisations), "·n³/3"}, term{float64(c.MatrixFlops), "·n²"},
			term{float64(c.EntryFlops), m + "·n"}, term{float64(c.Flops - c.EntryFlops), "·n"}),
	}
	if c.Fields > 0 {
		e.Sweeps += fmt.Sprintf(" (they read %d%s of the history's)", c.Fields, m)
	}
	e.Sweeps += counted(c.Passes, "over a matrix") + counted(c.Factorisations, "to factorise") + counted(c.Probes, "to evaluate the objective elsewhere")
	e.Memory = polynomial(term{s.Matrices, "·n²"}, term{float64(e.EntryVectors), m + "·n"}, term{float64(e.Vectors), "·n"},
		term{float64(memory.Grams), m + "²"}) + " float64 values"
	return e
}

type term struct {
	coefficient float64
	unit        string
}

func polynomial(terms ...term) string {
	var parts []string
	for _, t := range terms {
		if t.coefficient != 0 {
			parts = append(parts, fmt.Sprint(t.coefficient, t.unit))
		}
	}
	return strings.ReplaceAll(strings.Join(parts, " + "), "+ -", "- ")
}

func counted(count int, what string) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(", %d %s", count, what)
}
