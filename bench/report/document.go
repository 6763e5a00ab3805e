package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench/report/chart"
)

// Document is a report before it has a format. All its strings are plain text,
// which each format escapes.
type Document struct {
	Title, Lead string
	Links       []Link
	// Goals, if several, are what the page's reader can choose among. It starts
	// at Goal, or at all of them.
	Goals    []string
	Goal     string
	Sections []Section
	// PlotPath, when set, gives the file of a chart, for formats that link to it.
	PlotPath func(*chart.Chart) string
}

// Section is a heading, a paragraph, and what they introduce.
type Section struct {
	Title, Text string
	Tables      []Table
	Charts      []*chart.Chart
	Links       []Link
}

// Link points to another file. Only Markdown shows it.
type Link struct{ Text, URL string }

// Table is a grid of cells. The first column names the row.
type Table struct {
	Caption string
	// Goal is empty unless the table is about one of the document's Goals.
	Goal    string
	Columns []Column
	Rows    [][]Cell
	// Matrix says that the columns after the first may be split among pages.
	Matrix bool
}

// Column is a heading, and how the cells below it are set.
type Column struct {
	Name    string
	Numeric bool
	// Prose may be long, and wraps.
	Prose bool
}

// Cell is a figure or a name. The zero Cell is blank.
type Cell struct {
	Text string
	// Spread follows the text, and gives its interval.
	Spread string
	// Value orders a numeric column. Blank and muted cells sort last.
	Value               float64
	Best, Failed, Muted bool
	// Heat, from 0 to 5, says how far the figure is from the best on its problem.
	Heat int
}

// Names makes columns of short text.
func Names(headings ...string) []Column {
	columns := make([]Column, len(headings))
	for i, name := range headings {
		columns[i].Name = name
	}
	return columns
}

// Numbers makes columns of figures.
func Numbers(headings ...string) []Column {
	columns := Names(headings...)
	for i := range columns {
		columns[i].Numeric = true
	}
	return columns
}

// Prose makes columns of text that may wrap.
func Prose(headings ...string) []Column {
	columns := Names(headings...)
	for i := range columns {
		columns[i].Prose = true
	}
	return columns
}

func texts(values ...string) []Cell {
	cells := make([]Cell, len(values))
	for i, text := range values {
		cells[i].Text = text
	}
	return cells
}

// add appends the tables that have rows.
func (s *Section) add(tables ...Table) {
	s.Tables = append(s.Tables, slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })...)
}

func (t Table) withoutBlankColumns() Table {
	for i := len(t.Columns) - 1; i > 0; i-- {
		if !slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Text != "" }) {
			t.Columns = slices.Delete(t.Columns, i, i+1)
			for j, row := range t.Rows {
				t.Rows[j] = slices.Delete(row, i, i+1)
			}
		}
	}
	return t
}

// Charts lists the document's charts in order.
func (d *Document) Charts() (charts []*chart.Chart) {
	for _, section := range d.Sections {
		charts = append(charts, section.Charts...)
	}
	return charts
}

// nameCharts makes the charts' names distinct, and safe in a path, a link and TeX.
func (d *Document) nameCharts() {
	unsafe, taken := regexp.MustCompile(`[^a-z0-9]+`), map[string]bool{}
	for _, c := range d.Charts() {
		stem := strings.Trim(fmt.Sprintf("%.100s", unsafe.ReplaceAllString(strings.ToLower(c.Name), "-")), "-")
		c.Name = stem
		for i := 2; taken[c.Name]; i++ {
			c.Name = fmt.Sprintf("%s-%d", stem, i)
		}
		taken[c.Name] = true
	}
}
