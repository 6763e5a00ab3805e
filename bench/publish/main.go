// Command publish makes the folder results/. Run it from the root of a checkout:
//
//	go run ./bench/publish measure [PART...]   measure everything, or those parts, and render
//	go run ./bench/publish render [--check]    make every report from results/raw
//
// docs/speed.md gives the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/bench/peers"
)

// publishedSuites are the parts that "optbench run" measures. The first is real.yaml.
var publishedSuites = []string{"real", "mgh", "linear", "mixtures", "scale", "cutest", "cutest-bounds"}

// speeds are the parts that are measured here, for the table of targets.
var speeds = []struct {
	name string
	run  func(*track) error
}{
	{"lbfgs", (*track).lbfgs},
	{"bfgs", (*track).bfgs},
	{"owlqn", (*track).owlqn},
	{"models", (*track).models},
	{"shapes", (*track).shapes},
	{"other-shapes", (*track).otherShapes},
	{"paths", (*track).paths},
	{"classes", (*track).classes},
	{"choice", (*track).choice},
	{"growth", (*track).growth},
	{"process", (*track).process},
	{"sgd", (*track).sgd},
	{"saga", (*track).saga},
	{"cd", (*track).cd},
	{"sdca", (*track).sdca},
	{"em", (*track).em},
	{"dense", (*track).dense},
	{"newton", (*track).newton},
	{"avx512", (*track).avx512},
	{"neon", (*track).neon},
	{"read", (*track).read},
	{"tables", (*track).tables},
	{"formulas", (*track).formulas},
	{"fits", (*track).fits},
	{"threads", (*track).threads},
	{"purego", (*track).purego},
	{"large", (*track).large},
}

func speedNames() (names []string) {
	for _, part := range speeds {
		names = append(names, part.name)
	}
	return names
}

// publisher holds the flags.
type publisher struct {
	dir             string
	quick, noRender bool
	jobs, rounds    int
	// These are for the races of linear models.
	seed            int
	only, heatsFile string
	heatsOnly       bool
	// scratch is a temporary folder.
	scratch string
}

func main() {
	var p publisher
	var check bool
	root := &cobra.Command{Use: "publish", Short: "Make the published results", SilenceUsage: true}
	root.PersistentFlags().StringVar(&p.dir, "dir", "results", "the folder of results")
	measure := &cobra.Command{
		Use: "measure [PART...]", Short: "Measure, and then render",
		Long: fmt.Sprintf("The parts are suites (%s) and speed (%s), or any of those.", strings.Join(publishedSuites, " "), strings.Join(speedNames(), " ")),
		Args: cobra.OnlyValidArgs, ValidArgs: slices.Concat([]string{"suites", "speed"}, publishedSuites, speedNames()),
		RunE: func(cmd *cobra.Command, parts []string) error { return p.measure(cmd.Context(), parts) },
	}
	measure.Flags().BoolVar(&p.quick, "quick", false, "a rough trial with few samples and smaller sizes; needs --dir")
	measure.Flags().IntVar(&p.jobs, "jobs", 1, "problems of a suite to run side by side")
	measure.Flags().BoolVar(&p.noRender, "no-render", false, "write only the raw results")
	measure.Flags().IntVar(&p.rounds, "rounds", 0, "the rounds of a race, in the place of its part's own number")
	measure.Flags().IntVar(&p.seed, "seed", 3, "the seed of the shapes' data; 1 and 2 are for tuning")
	measure.Flags().StringVar(&p.only, "only", "", "race only the linear models whose case matches this `regexp`; needs --dir")
	measure.Flags().StringVar(&p.heatsFile, "heats", "", "keep each linear model's optimum and fastest rivals in this `file`, and reuse them")
	measure.Flags().BoolVar(&p.heatsOnly, "heats-only", false, "fill the file of --heats, and neither time optbench nor write results")
	render := &cobra.Command{
		Use: "render", Short: "Make every report from the raw results", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return p.render(check) },
	}
	render.Flags().BoolVar(&check, "check", false, "write nothing, and fail if a report would change")
	root.AddCommand(measure, render, largeCommand())

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := root.ExecuteContext(ctx)
	if stop(); err != nil {
		os.Exit(1)
	}
}

func (p *publisher) validate(parts []string) error {
	raced := []string{"models", "shapes", "other-shapes", "paths", "classes", "growth"}
	switch {
	case p.quick && p.dir == "results":
		return errors.New("--quick is too rough to publish; give it another --dir")
	case p.only != "" && p.dir == "results" && !p.heatsOnly:
		return errors.New("--only leaves out too much to publish; give it another --dir")
	case p.rounds < 0 || p.seed < 0:
		return errors.New("--rounds and --seed cannot be negative")
	case p.heatsOnly && (p.heatsFile == "" || len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(raced, part) })):
		return fmt.Errorf("--heats-only needs --heats, and parts among %s", strings.Join(raced, ", "))
	}
	if _, err := regexp.Compile(p.only); err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	if _, err := os.Stat(realSuite); err != nil {
		return errors.New("run this from the root of a checkout")
	}
	return nil
}

// measure goes on after a part fails, so that a long run loses only that part.
func (p *publisher) measure(ctx context.Context, parts []string) (err error) {
	if err := p.validate(parts); err != nil {
		return err
	}
	p.noRender = p.noRender || p.heatsOnly
	for _, name := range peers.BLASOverrides { // Rivals run at their best.
		err = errors.Join(err, os.Unsetenv(name))
	}
	if err == nil {
		p.scratch, err = os.MkdirTemp("", "optbench-publish-")
	}
	if err != nil {
		return err
	}
	defer os.RemoveAll(p.scratch)

	// Built now, its version is not marked dirty by the results themselves.
	if !p.noRender {
		if _, err := p.optbench(ctx); err != nil {
			return err
		}
	}

	run := func(group, name string, work func() error) {
		if ctx.Err() != nil || len(parts) > 0 && !slices.Contains(parts, name) && !slices.Contains(parts, group) {
			return
		}
		began := time.Now()
		if failure := work(); failure != nil {
			fmt.Fprintf(os.Stderr, "%s failed: %v\n", name, failure)
			err = errors.Join(err, fmt.Errorf("%s was not measured, and keeps any earlier results", name))
		} else if !p.noRender || p.heatsOnly {
			fmt.Fprintf(os.Stderr, "%s took %s\n", name, time.Since(began).Round(time.Second))
		}
	}
	for _, part := range speeds {
		run("speed", part.name, func() error { return p.speed(ctx, part.name, part.run) })
	}
	for _, name := range publishedSuites {
		run("suites", name, func() error { return p.suite(ctx, name) })
	}
	if p.noRender {
		return err
	}
	return errors.Join(err, p.render(false))
}
