package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/internal/report"
	"github.com/optbench/optbench/internal/report/chart"
	"github.com/optbench/optbench/internal/report/source"
)

type reportFlags struct {
	report.Options
	format, output, plots, plotFormat string
	sameMachine                       bool
}

func newReportCommand() *cobra.Command {
	var f reportFlags
	command := &cobra.Command{
		Use:   "report FILE...",
		Short: "Turn results files, or a CSV table, into tables and plots",
		Long: "Turn results into tables and plots. A FILE may be gzipped, and - is standard input.\n" +
			"Several files are joined. A file may also be a CSV table of problems by solvers, or of one run to a row.",
		Example: "  optbench report optbench.txt -o report.html\n" +
			"  optbench report rivals.txt mine.txt\n  optbench report times.csv -o paper.tex --plots figures\n" +
			"  optbench report optbench.txt --solver bfgs,lbfgs --goal 1e-6 --name lbfgs=L-BFGS -o paper.tex --plots figures",
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := command.Flags()
	flags.StringVar(&f.format, "format", "", "md, latex, csv, json or html (default: by the extension of -o, else md)")
	flags.StringVarP(&f.output, "output", "o", "", "write the report to this `file` instead of standard output")
	flags.StringSliceVar(&f.Solvers, "solver", nil, "keep only these `solvers`, and draw them all (default: all, with the best few drawn)")
	flags.StringSliceVar(&f.Goals, "goal", nil, "keep only these `goals`, such as 1e-6, 100-iterations or own")
	flags.StringSliceVar(&f.Problems, "problem", nil, "keep only these `problems`")
	flags.StringArrayVar(&f.Names, "name", nil, "show a solver under another name, as `SOLVER=NAME`; may be repeated")
	flags.BoolVar(&f.Math, "math", false, "take what stands between dollar signs in --name as LaTeX mathematics")
	flags.BoolVar(&f.Final, "final", false, "show the final f and gradient at goals of accuracy too")
	flags.BoolVar(&f.sameMachine, "same-machine", false, "compare the times in several files that do not show that one machine took them")
	flags.StringVar(&f.Baseline, "baseline", "", "the `solver` that ratios and pairwise profiles are against (default: the first that takes most problems)")
	flags.StringVar(&f.Title, "title", "", "the report's title")
	flags.StringSliceVar(&f.Curves, "curves", nil, "the `problems` whose convergence is drawn, or all (default: the six largest)")
	flags.StringSliceVar(&f.XAxes, "x-axis", nil, "draw convergence against these `axes`: time, evaluations, iterations or epochs (default: time, and evaluations or epochs)")
	flags.StringVar(&f.YAxis, "y-axis", "", "draw convergence in accuracy, gap (f - f*) or gradient (default: accuracy, or gap if the optimum is unknown)")
	flags.StringVar(&f.XScale, "x-scale", "", "linear or log, for convergence (default: log, but linear for iterations and epochs under a goal of iterations)")
	flags.StringVar(&f.YScale, "y-scale", "", "linear or log, for convergence (default: log)")
	flags.StringVar(&f.plots, "plots", "", "save each plot, and its data as CSV, in this `folder`; md and latex then include them")
	flags.StringVar(&f.plotFormat, "plot-format", "", "svg, pdf or png (default: pdf for latex, else svg)")
	return command
}

func (f *reportFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.chooseFormats(); err != nil {
		return err
	}
	var files []*source.File
	for _, path := range paths {
		history := historyAt(cmd, path)
		if history != nil && len(paths) > 1 {
			return fmt.Errorf("%s is a history, which cannot be joined with other files", path)
		} else if history != nil {
			return f.timeline(cmd, path, history)
		}
		file, err := f.read(cmd, path)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	all, err := source.Combine(files, f.sameMachine)
	if err != nil {
		return err
	}
	f.Command = append([]string{"optbench"}, os.Args[1:]...)
	r, err := report.From(all, f.Options)
	if err != nil {
		return err
	}
	return f.write(cmd, &r.Document, r.Render)
}

func (f *reportFlags) read(cmd *cobra.Command, path string) (*source.File, error) {
	if path == "-" {
		return source.Read(cmd.InOrStdin(), "standard input")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// A user's table may start as a report's CSV does, and would then pass for one.
	in, _ := file.Stat()
	out, _ := os.Stat(f.output)
	if os.SameFile(in, out) {
		return nil, fmt.Errorf("%s is being read, and is not a report to replace; choose another name for -o", f.output)
	}
	return source.Read(file, path)
}

func (f *reportFlags) write(cmd *cobra.Command, r *report.Document, render func(format string) ([]byte, error)) error {
	if f.plots != "" {
		folder, err := f.plotLink()
		if err != nil {
			return err
		}
		r.PlotPath = func(c *chart.Chart) string { return filepath.ToSlash(filepath.Join(folder, c.Name+"."+f.plotFormat)) }
	}
	text, err := render(f.format)
	if err != nil {
		return err
	}
	if f.plots != "" {
		if err := f.savePlots(r.Charts()); err != nil {
			return err
		}
	}
	if f.output == "" {
		return writeBytes(text)(cmd.OutOrStdout())
	}
	return writeOutput(f.output, "a report", report.Wrote, writeBytes(text))
}

func (f *reportFlags) chooseFormats() error {
	byExtension := map[string]string{".tex": "latex", ".html": "html", ".htm": "html", ".csv": "csv", ".json": "json"}
	f.format = cmp.Or(f.format, byExtension[strings.ToLower(filepath.Ext(f.output))], "md")
	switch {
	case f.plotFormat != "" && f.plots == "":
		return errors.New("--plot-format needs --plots FOLDER")
	case f.plotFormat == "svg" && f.format == "latex":
		return errors.New("LaTeX cannot include SVG; use --plot-format pdf or png")
	case f.plotFormat == "" && f.format == "latex":
		f.plotFormat = "pdf"
	case f.plotFormat == "":
		f.plotFormat = "svg"
	case !slices.Contains(chart.Formats, f.plotFormat):
		return fmt.Errorf("no plot format %q; the formats are %s", f.plotFormat, strings.Join(chart.Formats, ", "))
	}
	return nil
}

// plotLink returns the folder of plots as the report sees it.
func (f *reportFlags) plotLink() (string, error) {
	from, fromErr := filepath.Abs(filepath.Dir(f.output))
	to, toErr := filepath.Abs(f.plots)
	link, err := filepath.Rel(from, to)
	if f.format == "latex" && strings.ContainsAny(filepath.ToSlash(link), "%#{}\\$^\"\n") {
		return "", fmt.Errorf("LaTeX cannot include files from %q; choose a plainer name for --plots", link)
	}
	return link, errors.Join(fromErr, toErr, err)
}

func (f *reportFlags) savePlots(charts []*chart.Chart) error {
	if err := os.MkdirAll(f.plots, 0o777); err != nil {
		return err
	}
	for _, c := range charts {
		if f.format == "latex" { // Its caption says it.
			c.Title = ""
		}
		stem := filepath.Join(f.plots, c.Name)
		if err := savePlot(c, f.plotFormat, stem+"."+f.plotFormat, stem+".csv"); err != nil {
			return err
		}
	}
	return nil
}

func writeBytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}
