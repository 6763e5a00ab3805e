package main

import (
	"errors"
	"os"

	"github.com/optbench/optbench/internal/report"
	"github.com/optbench/optbench/internal/report/chart"
)

// savePlot writes a chart as a picture, and its points as a table.
func savePlot(c *chart.Chart, format, picturePath, tablePath string) error {
	picture, drawErr := c.Render(format)
	points, err := report.ChartCSV(c)
	if err := errors.Join(drawErr, err); err != nil {
		return err
	}
	ours := isOurPlot(tablePath)
	if err := writeOutput(picturePath, "a plot", ours, writeBytes(picture)); err != nil {
		return err
	}
	return writeOutput(tablePath, "a plot's data", ours, writeBytes(points))
}

// isOurPlot knows a picture for ours by the table beside it.
func isOurPlot(tablePath string) func([]byte) bool {
	earlier, _ := os.ReadFile(tablePath)
	return func([]byte) bool { return report.Wrote(earlier) }
}
