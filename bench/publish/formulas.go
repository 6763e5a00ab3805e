package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/bench/peers"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/gen/toolchain"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/problems/formulas"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/elementary"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec/problem"
)

const formulaFolder = "bench/publish/formulas"

func rivalSource(name string) string {
	path, _ := filepath.Abs(filepath.Join(formulaFolder, "rivals", name)) // the working folder exists
	return path
}

// withFormulas returns the flags for a go command that link in the code of the raced problems, or nil if this program has it.
func (p *publisher) withFormulas() (flags []string, err error) {
	paths, _ := filepath.Glob(formulaFolder + "/*.yaml") // the pattern is valid
	specs := make([]*problem.Spec, len(paths))
	for i, path := range paths {
		specs[i], err = problem.Load(path)
		if err != nil {
			return nil, err
		}
	}
	specs = slices.DeleteFunc(specs, formulas.Compiled)
	if len(specs) == 0 {
		return nil, nil
	}
	files, err := gen.Problem("formulas", specs...)
	link := gen.File{Name: "../linked.go", Data: fmt.Appendf(nil, "package main\nimport _ %q", toolchain.Module+"/"+formulaFolder)}
	replaced := map[string]string{}
	for _, f := range append(files, link) {
		written := filepath.Join(p.scratch, filepath.Base(f.Name))
		replaced[filepath.Join(formulaFolder, f.Name)], err = written, errors.Join(err, os.WriteFile(written, f.Data, 0o600))
	}
	text, _ := json.Marshal(map[string]any{"Replace": replaced}) // these are strings
	overlay := filepath.Join(p.scratch, "overlay.json")
	return []string{"-overlay", overlay}, errors.Join(err, os.WriteFile(overlay, text, 0o600))
}

// startRival runs a command in the scratch folder, and notes the version that it gives first.
func (t *track) startRival(name string, command ...string) (*script, error) {
	cmd := exec.CommandContext(t.ctx, command[0], command[1:]...)
	cmd.Dir = t.scratch
	s, err := start(cmd)
	if err == nil {
		t.notes.Solver(&results.Solver{Name: name, Version: s.line()})
	}
	return s, err
}

// buildRival compiles one, and starts it.
func (t *track) buildRival(name, compiler, source string, flags ...string) (*script, error) {
	program := filepath.Join(t.scratch, name)
	flags = append([]string{"-O3", "-march=native", "-DNDEBUG", "-o", program, rivalSource(source)}, flags...)
	if _, err := run(exec.CommandContext(t.ctx, compiler, flags...)); err != nil {
		return nil, err
	}
	return t.startRival(name, program)
}

// openFormula opens a problem, on so many seeded rows of a curve with noise if it needs data. It leaves the rivals its start and its columns.
func (t *track) openFormula(name string, rows int, curve func(t float64) float64) (*problems.Instance, error) {
	request, random := problems.Request{Problem: filepath.Join(formulaFolder, name+".yaml")}, fmath.NewRand(uint64(rows))
	columns, table := make([]float64, 2*rows), []byte("t,y\n")
	for j := range rows {
		at := 10 * (1 - random.Float64())
		columns[j], columns[rows+j] = at, curve(at)+0.1*random.Normal()
		table = append(strconv.AppendFloat(table, at, 'g', -1, 64), ',')
		table = append(strconv.AppendFloat(table, columns[rows+j], 'g', -1, 64), '\n')
	}
	if rows > 0 {
		request.Data = filepath.Join(t.scratch, "rows.csv")
	}
	save := func(name string, values []float64) error {
		raw, _ := binary.Append(nil, binary.LittleEndian, values) // their size is fixed
		return os.WriteFile(filepath.Join(t.scratch, name), raw, 0o600)
	}
	if err := errors.Join(os.WriteFile(filepath.Join(t.scratch, "rows.csv"), table, 0o600), save("columns", columns)); err != nil {
		return nil, err
	}
	in, err := problems.Open(request)
	if err != nil {
		return nil, err
	}
	return in, save("x", in.Start)
}

// formulas races a value with its gradient against C, which must find the same.
func (t *track) formulas() error {
	const calls = 20
	c, err := t.buildRival("c", "cc", "formulas.c", "-lm")
	if err != nil {
		return err
	}
	for _, name := range []string{"chained", "paired", "banded", "charges", "waves", "survival"} {
		in, err := t.openFormula(name, map[string]int{"survival": 10_000}[name], elementary.Sin)
		if err != nil {
			return err
		}
		g := make([]float64, len(in.Start))
		f := in.Problem.Eval(in.Start, g)
		own := timed(ours, func() error {
			in.Problem.Eval(in.Start, g)
			return nil
		})
		rival := entrant{"c", func() (seconds float64, err error) {
			var value, along float64
			err = c.ask(fmt.Sprint(name, " ", calls), &seconds, &value, &along)
			if err == nil && !(math.Abs(value/f-1) < 1e-10 && math.Abs(along/floats.Dot(g, in.Start)-1) < 1e-9) {
				err = fmt.Errorf("it has f = %v and g·x = %v, which are not ours", value, along)
			}
			return seconds, err
		}}
		if err := t.race("Formula", name, own, rival); err != nil {
			return err
		}
	}
	return c.end()
}

func peak(t, centre, width float64) float64 {
	return fmath.Exp(-(t - centre) * (t - centre) / (width * width))
}

var curves = map[string]func(t float64) float64{
	"decay":   func(t float64) float64 { return 3*fmath.Exp(-1.3*t) + 1.5*fmath.Exp(-0.25*t) + 0.4 },
	"peaks":   func(t float64) float64 { return 3*peak(t, 3, 0.7) + 2*peak(t, 6.5, 1.3) + 0.4 },
	"hill":    func(t float64) float64 { return 4/(1+fmath.Pow(2.2/t, 2.5)) + 0.4 },
	"ringing": func(t float64) float64 { return 2*fmath.Exp(-0.3*t)*elementary.Sin(3*t+0.5) + 0.4 },
}

// fits races the default solve, with its convergence test, against rivals at the loosest tolerance that comes within 1e-6 of its f.
func (t *track) fits() error {
	ceres, err := t.buildRival("ceres", "c++", "fits.cpp", "-std=c++17", "-I/usr/include/eigen3", "-DEIGEN_MAX_ALIGN_BYTES=16", "-lceres", "-lglog")
	if err != nil {
		return err
	}
	scipy, err := t.startRival("scipy", "env", "OPENBLAS_NUM_THREADS=1", peers.Python(), rivalSource("fits.py"))
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(curves)) {
		for _, rows := range []int{100_000, 1_000_000} {
			if err := t.raceFit(name, rows, map[string]*script{"ceres": ceres, "scipy": scipy}); err != nil {
				return err
			}
		}
	}
	return errors.Join(ceres.end(), scipy.end())
}

func (t *track) raceFit(name string, rows int, rivals map[string]*script) error {
	in, err := t.openFormula(name, rows, curves[name])
	if err != nil {
		return err
	}
	var result solvers.Result
	own := timed(ours, func() (err error) {
		result, err = in.Attempts().Solve(t.ctx, in.Problem, in.Start, solvers.Defaults())
		if err == nil && result.Status != solvers.Converged {
			err = fmt.Errorf("the default solver ended as %s", result.Status)
		}
		return err
	})
	if _, err := own.run(); err != nil {
		return err
	}
	entrants, target := []entrant{own}, result.F*(1+accuracy)
	for rival, program := range rivals {
		// Each iteration gains several digits, so there is nothing between these rungs.
		tolerance := 1.0
		e := entrant{rival, func() (seconds float64, err error) {
			var f float64
			err = program.ask(fmt.Sprint(name, " ", tolerance), &seconds, &f)
			if err == nil && !(f <= target) {
				err = errShort
			}
			return seconds, err
		}}
		for err = errShort; errors.Is(err, errShort) && tolerance > 1e-15; _, err = e.run() {
			tolerance /= 10
		}
		if err != nil {
			return fmt.Errorf("%s on %s: %w", rival, name, err)
		}
		entrants = append(entrants, e)
	}
	return t.race("Fit", fmt.Sprint(name, "-", rows), entrants...)
}
