package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const latexPreamble = "% " + signature + `, as a whole document for pdflatex.
% Each table can be pasted alone, given booktabs, array and, for the long ones, longtable.
\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{textcomp,array,booktabs,longtable,graphicx}
\usepackage[margin=18mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setlength{\tabcolsep}{4pt}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\abovecaptionskip}{0pt}
\setlength{\belowcaptionskip}{6pt}
\renewcommand{\topfraction}{1}
\renewcommand{\textfraction}{0}
\sloppy
\begin{document}
`

// The limits within which a table fits an A4 page.
const (
	latexLineLetters = 116
	latexFloatRows   = 30
)

var latexSymbols = map[rune]string{
	'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '|': `\textbar{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '`': `\textasciigrave{}`, '"': `\textquotedbl{}`,
	'[': `{[}`, ']': `{]}`, '*': `{*}`,
	'±': `$\pm$`, '×': `$\times$`, 'µ': `\textmu{}`, '–': `--`, '−': `$-$`, '≥': `$\geq$`, '≤': `$\leq$`, '∞': `$\infty$`,
}

var greek = strings.Fields(`\alpha \beta \gamma \delta \epsilon \zeta \eta \theta \iota \kappa \lambda \mu
	\nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \phi \chi \psi \omega`)

// latexText escapes s. A letter that pdflatex cannot set is shown by its code point.
func latexText(s string) string {
	var out strings.Builder
	var last rune
	for _, r := range oneLine(s) {
		switch {
		case latexSymbols[r] != "":
			out.WriteString(latexSymbols[r])
		case strings.ContainsRune("#$%&_{}", r):
			out.WriteString(`\` + string(r))
		case r == last && strings.ContainsRune("-,'", r): // not a ligature
			out.WriteString(`\/` + string(r))
		case r >= 'α' && r <= 'ω':
			out.WriteString("$" + greek[r-'α'] + "$")
		case r < utf8.RuneSelf || r <= unicode.MaxLatin1 && unicode.IsLetter(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "{[}%U{]}", r)
		}
		last = r
	}
	return out.String()
}

// LaTeX renders the document with booktabs.
func (d *Document) LaTeX() []byte {
	out := bytes.NewBufferString(latexPreamble)
	fmt.Fprintf(out, "{\\LARGE\\bfseries %s\\par}\n\n%s\n", latexText(d.Title), latexText(d.Lead))
	for _, section := range d.linked() {
		fmt.Fprintf(out, "\n\\section*{%s}\n%s\n", latexText(section.Title), latexText(section.Text))
		for _, table := range section.Tables {
			for _, part := range table.split() {
				part.latex(out)
			}
		}
		if len(section.Charts) == 0 {
			continue
		}
		out.WriteString("\n\\begin{flushleft}\n")
		for _, c := range section.Charts {
			width := 0.49
			if c.Small {
				width = 0.325
			}
			fmt.Fprintf(out, "\\raisebox{-\\height}{\\includegraphics[width=%v\\textwidth]{%s}}\n", width, d.PlotPath(c))
		}
		out.WriteString("\\end{flushleft}\n")
	}
	out.WriteString("\n\\end{document}\n")
	return out.Bytes()
}

// letters estimates the width of a column, with the space beside it.
func (t Table) letters(column int) int {
	width := utf8.RuneCountInString(t.Columns[column].Name)
	for _, row := range t.Rows {
		width = max(width, utf8.RuneCountInString(row[column].Text)+utf8.RuneCountInString(row[column].Spread))
	}
	return width + 2
}

// split cuts a matrix into tables that fit the page, each with the first column.
func (t Table) split() []Table {
	if !t.Matrix {
		return []Table{t}
	}
	var parts []Table
	for from, to := 1, 1; from < len(t.Columns); from = to {
		width := t.letters(0)
		for ; to < len(t.Columns) && (to == from || width+t.letters(to) <= latexLineLetters); to++ {
			width += t.letters(to)
		}
		part := Table{Caption: t.Caption, Columns: slices.Concat(t.Columns[:1], t.Columns[from:to])}
		if from > 1 {
			part.Caption += " (further columns)"
		}
		for _, row := range t.Rows {
			part.Rows = append(part.Rows, slices.Concat(row[:1], row[from:to]))
		}
		parts = append(parts, part)
	}
	return parts
}

func (t Table) latex(out *bytes.Buffer) {
	spare, prose := latexLineLetters, 0
	for i, column := range t.Columns {
		if column.Prose {
			prose++
		} else {
			spare -= t.letters(i)
		}
	}
	var alignment string
	var headings []string
	for i, column := range t.Columns {
		headings = append(headings, latexText(column.Name))
		switch {
		case column.Numeric:
			alignment += "r"
		case column.Prose && t.letters(i) > spare/prose:
			share := float64(max(spare/prose, 14)) / latexLineLetters
			alignment += fmt.Sprintf(`>{\raggedright\arraybackslash}p{%.2f\textwidth}`, share)
		default:
			alignment += "l"
		}
	}
	head := "\\toprule\n" + strings.Join(headings, " & ") + " \\\\\n\\midrule\n"
	caption := "\\caption{" + latexText(t.Caption) + "}"
	end := "\\bottomrule\n\\end{tabular}\n\\end{table}\n"
	if len(t.Rows) <= latexFloatRows {
		fmt.Fprintf(out, "\n\\begin{table}[!ht]\n\\centering\\footnotesize\n%s\n\\begin{tabular}{@{}%s@{}}\n%s", caption, alignment, head)
	} else {
		fmt.Fprintf(out, "\n{\\footnotesize\n\\begin{longtable}{@{}%s@{}}\n%s \\\\\n%s\\endfirsthead\n%[3]s\\endhead\n\\bottomrule\n\\endfoot\n", alignment, caption, head)
		end = "\\end{longtable}}\n"
	}
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = latexCell(cell)
		}
		out.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	out.WriteString(end)
}

func latexCell(cell Cell) string {
	text := latexText(cell.Text)
	switch {
	case cell.Best:
		text = `\textbf{` + text + "}"
	case cell.Failed:
		text = `\textit{` + text + "}"
	}
	if cell.Spread != "" {
		text += `\,{\scriptsize ` + latexText(cell.Spread) + "}"
	}
	return text
}
