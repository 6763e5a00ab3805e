package formulas_test

import (
	"bufio"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/lm"
)

// BenchmarkLMAgainstMINPACK takes turns with cminpack's lmder on NIST's fits. lm
// runs at its defaults, with its convergence test. MINPACK runs at the tolerances that it recommends.
func BenchmarkLMAgainstMINPACK(b *testing.B) {
	const rounds, sample = 15, time.Millisecond
	cases := nistCases(b)
	minpack := startMINPACK(b)
	solver, _ := lm.New(lm.Defaults())
	var ours, theirs, logs, fits, worst float64
	table := ""
	for _, c := range cases {
		for k, start := range c.starts {
			var r solvers.Result
			solve := func(repeats int) float64 {
				began := time.Now()
				for range repeats {
					r, _ = solver.Solve(b.Context(), c.Problem, start, solvers.Defaults())
				}
				return time.Since(began).Seconds() / float64(repeats)
			}
			seconds, x := minpack(c, 1, start)
			if solve(1); c.digits(x) < 4 || c.digits(r.X) < 4 {
				b.Logf("%s from start %d is left out: %.1f digits from lm, %.1f from MINPACK", c.name, k+1, c.digits(r.X), c.digits(x))
				continue
			}
			var times [2][]float64
			for repeats := int(sample.Seconds()/seconds) + 1; len(times[0]) < rounds; {
				seconds, _ = minpack(c, repeats, start)
				times[0], times[1] = append(times[0], solve(repeats)), append(times[1], seconds)
			}
			own, other := slices.Sorted(slices.Values(times[0]))[rounds/2], slices.Sorted(slices.Values(times[1]))[rounds/2]
			ours, theirs, logs, fits, worst = ours+own, theirs+other, logs+math.Log(own/other), fits+1, max(worst, own/other)
			table += fmt.Sprintf("%-9s %d %4d steps %7.1f µs, %4.1f digits; MINPACK %7.1f µs, %4.1f digits; %.2f\n", c.name, k+1, r.Iterations, 1e6*own, c.digits(r.X), 1e6*other, c.digits(x), own/other)
		}
	}
	if testing.Verbose() {
		fmt.Print(table)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(fits, "fits")
	b.ReportMetric(ours/theirs, "total-ratio")
	b.ReportMetric(math.Exp(logs/fits), "geomean-ratio")
	b.ReportMetric(worst, "worst-ratio")
}

// startMINPACK builds testdata/minpack.c, and returns a function that times fits in it.
func startMINPACK(b *testing.B) func(c nistCase, repeats int, start []float64) (seconds float64, x []float64) {
	flags, err := exec.Command("pkg-config", "--cflags", "--libs", "cminpack").Output()
	if err != nil {
		b.Skip("cminpack is not installed")
	}
	program := filepath.Join(b.TempDir(), "minpack")
	build := slices.Concat([]string{"-O3", "-march=native", "-fno-math-errno", "-o", program, "testdata/minpack.c"}, strings.Fields(string(flags)), []string{"-lm"})
	if out, err := exec.Command("cc", build...).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	cmd := exec.CommandContext(b.Context(), program)
	in, _ := cmd.StdinPipe()
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = cmd.Wait() })
	out := bufio.NewReader(pipe)
	sets := map[string]*data.Set{}
	return func(c nistCase, repeats int, start []float64) (float64, []float64) {
		if sets[c.name] == nil {
			if sets[c.name], err = data.ReadColumns(c.path, map[bool][]string{false: {"y", "x"}, true: {"y", "x1", "x2"}}[c.name == "Nelson"]); err != nil {
				b.Fatal(err)
			}
		}
		set := sets[c.name]
		numbers := slices.Concat(start, set.Column(0), set.Column(1), set.Column(set.A.Cols-1))
		fmt.Fprintln(in, c.name, repeats, len(start), set.A.Rows, strings.Trim(fmt.Sprint(numbers), "[]"))
		answer := make([]float64, 1+len(start))
		for i := range answer {
			if _, err := fmt.Fscan(out, &answer[i]); err != nil {
				b.Fatal(err)
			}
		}
		return answer[0], answer[1:]
	}
}
