// Command fits solves the runs that fits.py has written to a folder, as "optbench solve" does, and writes answers.json there.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

func main() {
	var runs []struct {
		Family string
		Start  float64
	}
	check(os.Chdir(os.Args[1]))
	text, err := os.ReadFile("runs.json")
	check(err)
	check(json.Unmarshal(text, &runs))
	var answers []map[string]any
	for k, run := range runs {
		in, err := problems.Open(problems.Request{Problem: run.Family + ".yaml", Data: fmt.Sprint(k, ".csv")})
		check(err)
		r, err := in.Attempts().Solve(context.Background(), in.Problem, slices.Repeat([]float64{run.Start}, len(in.Start)), solvers.Defaults())
		check(err)
		answers = append(answers, map[string]any{"status": r.Status, "x": r.X, "undetermined": r.Undetermined})
	}
	text, err = json.Marshal(answers)
	check(err)
	check(os.WriteFile("answers.json", text, 0o600))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
