package main

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"

	"github.com/optbench/optbench/solvers/rt/simd"
)

// avx512 races our two widths on the same work.
func (t *track) avx512() error {
	if simd.Backend() != "avx512" {
		return errors.New("this machine does not run AVX-512")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	race := func(instance string, run func() (float64, error)) error {
		return t.race("AVX512", instance, entrant{ours, run}, entrant{"avx2", func() (float64, error) {
			for backend := range simd.Backends() {
				if backend == "avx2" {
					return run()
				}
			}
			return 0, errors.New("this machine does not run AVX2")
		}})
	}
	for _, n := range denseSizes {
		for _, c := range denseCases(n) {
			err := race(fmt.Sprint(c.work, "-", n), func() (float64, error) {
				seconds, _, err := c.own()
				return seconds, err
			})
			if err != nil {
				return err
			}
		}
	}
	const rows = 20_000
	for _, cols := range []int{8, 24, 64, 128} {
		task, err := newTask(mixture(rows, cols, 8))
		if err != nil {
			return err
		}
		// EM ends within a few iterations on so many columns, unless the rows have no clusters.
		copy(task.Instance.Problem.Mixture.Data.Dense, normals(rows*cols))
		if err := startFrom(task, "em"); err != nil {
			return err
		}
		e, err := t.step(task)
		if err == nil {
			err = race("EM-"+strconv.Itoa(cols), e.run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
