package report

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const latexPreamble = "% " + signature + `, as a whole document for pdflatex.
% Each table can be pasted alone, given booktabs, array and, for the long ones, longtable.
\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{textcomp,array,booktabs,longtable,graphicx,float}
\usepackage[margin=18mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setlength{\tabcolsep}{4pt}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\abovecaptionskip}{0pt}
\setlength{\belowcaptionskip}{6pt}
\floatplacement{table}{H}
\raggedbottom
\sloppy
\begin{document}
`

// The limits within which a table fits an A4 page.
const (
	latexLineLetters = 114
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
