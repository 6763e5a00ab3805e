// Command claims solves each instance of CUTEst as "optbench solve" does. It prints each
// success from which another method goes on to a clearly other and lower point, and then the counts.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/trustbox"
)

func main() {
	text, err := os.ReadFile(os.Args[2])
	var all map[string][]struct{ Params map[string]json.Number }
	if err != nil || json.Unmarshal(text, &all) != nil {
		log.Fatal("the instances cannot be read: ", err)
	}
	count, claims := 0, 0
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, instance := range all[name] {
			request := problems.Request{Problem: filepath.Join(os.Args[1], name+".SIF"), Params: map[string]string{}}
			for param, value := range instance.Params {
				request.Params[param] = value.String()
			}
			in, err := problems.Open(request)
			if err != nil {
				log.Fatal(err)
			}
			end := solve(in, in.Attempts(), in.Start, solvers.Defaults())
			if count++; end.Status != solvers.Converged {
				continue
			}
			// A small first radius keeps to the basin. Six digits of x are claimed, and twelve of f; this allows for three and six.
			claims++
			cautious, _ := trustbox.New(trustbox.Params{FirstRadius: 1e-6})
			lower := solve(in, cautious, end.X, solvers.Settings{MaxIter: 200})
			moved := floats.Distance(lower.X, end.X, math.Inf(1)) / max(floats.Norm(end.X, math.Inf(1)), floats.Norm(in.Start, math.Inf(1)))
			if moved > 1e-3 && end.F-lower.F > 1e-6*math.Abs(end.F) {
				fmt.Printf("%s %d stops at %v, and x moves by %.2g to reach %v\n", name, len(in.Start), end.F, moved, lower.F)
			}
		}
	}
	fmt.Println(claims, "of", count, "converged")
}

func solve(in *problems.Instance, solver solvers.Solver, start []float64, s solvers.Settings) solvers.Result {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	result, err := solver.Solve(ctx, in.Problem, start, s)
	if err != nil {
		log.Fatal(in.Name, err)
	}
	return result
}
