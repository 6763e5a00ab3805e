package report

import (
	"bytes"
	_ "embed" // for the page
	"html/template"
	"math"
	"strconv"

	"github.com/optbench/optbench/bench/report/chart"
)

//go:embed page.html
var page string

// HTML renders the document as one page that loads nothing else.
func (d *Document) HTML() ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{"svg": inlineSVG, "order": order}).Parse(page)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, d)
	return out.Bytes(), err
}

// inlineSVG can be trusted as HTML because gonum/plot escapes all text.
func inlineSVG(c *chart.Chart) (template.HTML, error) {
	svg, err := c.Render("svg")
	if err != nil {
		return "", err
	}
	_, element, _ := bytes.Cut(svg, []byte("<svg"))
	return "<svg" + template.HTML(element), nil
}

// order is the key by which the page sorts a numeric cell, or "" to sort it last.
func order(cell Cell) string {
	if cell.Text == "" || cell.Muted || math.IsInf(cell.Value, 0) {
		return ""
	}
	return strconv.FormatFloat(cell.Value, 'g', 6, 64)
}
