// Command sifspeed times each problem file that it is given against the SIF file of
// that name in a folder, and prints the median of their ratios.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/problems"
)

func main() {
	const rounds, repeats = 101, 20
	open := func(r problems.Request) *problems.Instance {
		in, err := problems.Open(r)
		if err != nil {
			log.Fatal(err)
		}
		return in
	}
	for _, path := range os.Args[2:] {
		name, formula := strings.TrimSuffix(filepath.Base(path), ".yaml"), open(problems.Request{Problem: path})
		n := len(formula.Start)
		sif := open(problems.Request{Problem: filepath.Join(os.Args[1], name+".SIF"), Params: map[string]string{"N": fmt.Sprint(n)}})
		g, ratios := make([]float64, n), make([]float64, rounds)
		sample := func(in *problems.Instance) (f, seconds float64) {
			began := time.Now()
			for range repeats {
				f = in.Problem.Eval(sif.Start, g)
			}
			return f, time.Since(began).Seconds()
		}
		for i := range ratios {
			f, slow := sample(sif)
			want, fast := sample(formula)
			if ratios[i] = slow / fast; !(math.Abs(f/want-1) < 1e-10) {
				log.Fatalf("%s is %v in SIF, and %v as a formula", name, f, want)
			}
		}
		slices.Sort(ratios)
		fmt.Println(name, ratios[rounds/2])
	}
}
