package gobench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/results"
)

// job is a benchmark function to run, with the pattern for what is selected of it.
type job struct {
	program
	function, selected string
}

// build builds the packages that have something to run, and returns that.
func (c *comparison) build(ctx context.Context) (jobs []job, err error) {
	p, err := parsePattern(c.Bench)
	if err != nil {
		return nil, err
	}
	c.step("listing packages")
	functions, err := c.choose(ctx, p)
	if err != nil {
		return nil, err
	}
	for _, s := range []*side{c.old, c.now} {
		for _, pkg := range s.packages {
			var own []job
			for _, function := range pkg.functions {
				if functions[function] && c.wants(pkg, function) {
					own = append(own, job{program{s, pkg}, function, p.within(function)})
				}
			}
			if own == nil && !pkg.malformed {
				continue
			}
			c.step(fmt.Sprintf("building %s in %s", pkg.ImportPath, s.name))
			err := s.build(ctx, pkg)
			if failure, ok := errors.AsType[*bench.BuildError](err); ok && s.working() {
				c.Unbuilt = append(c.Unbuilt, err)
				s.file.Packages = append(s.file.Packages, &results.Package{Name: pkg.ImportPath, Ended: true, Failure: "it does not build: " + failure.Summary()})
				continue
			} else if err != nil {
				return nil, err
			}
			jobs = append(jobs, own...)
		}
	}
	return jobs, nil
}

// choose returns the names of the functions that the pattern selects and the shard holds.
// Names are dealt out without their packages, so that a function that has moved stays in one shard.
func (c *comparison) choose(ctx context.Context, p pattern) (map[string]bool, error) {
	var names []string
	malformed := false
	for _, s := range []*side{c.now, c.old} {
		if err := s.list(ctx, c.Options); err != nil {
			return nil, err
		}
		for _, pkg := range s.packages {
			names, malformed = append(names, pkg.functions...), malformed || pkg.malformed
		}
	}
	for _, pattern := range c.Packages {
		if complaint := c.now.absent[pattern]; !c.MayLack && complaint != "" && (c.old.absent[pattern] != "" || !c.old.listed) {
			return nil, fmt.Errorf("neither side has a package in %s: %s", pattern, complaint)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return p.within(name) == "" })
	switch where := strings.Join(c.Packages, " "); {
	case len(names) > 0 || malformed || c.MayLack:
	case c.Bench != "":
		return nil, fmt.Errorf("no benchmark in %s matches %s", where, c.Bench)
	default:
		return nil, fmt.Errorf("neither side has a benchmark in %s", where)
	}
	slices.Sort(names)
	chosen := map[string]bool{}
	for i, name := range slices.Compact(names) {
		chosen[name] = c.Shard.Holds(i)
	}
	return chosen, nil
}

func (c *comparison) wants(pkg *goPackage, function string) bool {
	return c.Only == nil || slices.ContainsFunc(c.Only[pkg.ImportPath], func(row string) bool {
		return strings.HasPrefix("Benchmark"+row+"/", function+"/")
	})
}
