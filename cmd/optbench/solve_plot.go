package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/optbench/optbench/internal/report/chart"
)

func plotFormat(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// checkPlotFile refuses, before a long solve, a file that could not be written after it.
func checkPlotFile(path string) error {
	if !slices.Contains(chart.Formats, plotFormat(path)) {
		return errors.New("--plot needs a file whose name ends in .svg, .pdf or .png")
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("--plot: %w", err)
	}
	for _, file := range []string{path, path + ".csv"} {
		if err := refuseForeign(file, "a plot", isOurPlot(path+".csv")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// plotPath draws the first coefficients to leave 0 against the L1 weight, if a file is named.
func (a *answer) plotPath(file string) error {
	const mostDrawn = 21 // three dashes in each of seven colours
	if file == "" {
		return nil
	}
	in := a.instance
	var entered []int
	seen := make([]bool, in.Model.A.Cols*in.Scores())
	for _, point := range a.path {
		for _, i := range point.coordinates {
			if i < len(seen) && !seen[i] {
				entered, seen[i] = append(entered, i), true
			}
		}
	}
	c := &chart.Chart{Name: "path", Title: plain(in.Name), XLabel: "l1", YLabel: "coefficient", Kind: chart.Curve, LinearY: true}
	if len(entered) > mostDrawn {
		c.Title += fmt.Sprintf(": the first %d of %d coefficients to enter", mostDrawn, len(entered))
	}
	for style, i := range entered[:min(len(entered), mostDrawn)] {
		series := chart.Series{Name: a.coordinateName(i), Style: style}
		for _, point := range slices.Backward(a.path) {
			at := plotter.XY{X: point.l1}
			if k, found := slices.BinarySearch(point.coordinates, i); found {
				at.Y = point.values[k]
			}
			if point.Status.Success() {
				series.Points = append(series.Points, at)
			} else {
				series.Failed = append(series.Failed, at.X)
			}
		}
		c.Series = append(c.Series, series)
	}
	return savePlot(c, plotFormat(file), file, file+".csv")
}
