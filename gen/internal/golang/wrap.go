package golang

import (
	"bytes"
	"go/format"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"unicode"
)

// The greatest widths of a line of code, with a tab as four, and of the text in one line of comment or string.
const (
	codeWidth = 120
	textWidth = 88
	tabWidth  = 4
)

// pieces cuts text, after a space where it can, into parts of at most textWidth characters.
func pieces(text string) (parts []string) {
	runes := []rune(text)
	for len(runes) > textWidth {
		cut := textWidth
		for cut > textWidth/2 && runes[cut-1] != ' ' {
			cut--
		}
		if runes[cut-1] != ' ' {
			cut = textWidth
		}
		parts, runes = append(parts, string(runes[:cut])), runes[cut:]
	}
	return append(parts, string(runes))
}

// comment returns text as lines of comment, which can be neither code nor a
// directive. A line of text that starts with a tab keeps it.
func comment(lines ...string) string {
	var out []string
	for _, line := range lines {
		margin := "// "
		if rest, indented := strings.CutPrefix(line, "\t"); indented {
			margin, line = "//\t", rest
		}
		// go vet and gofmt take "// +build" for a constraint wherever it stands.
		for _, piece := range pieces(strings.ReplaceAll(oneLine(line), "+build", "+ build")) {
			out = append(out, strings.TrimRight(margin+piece, " \t"))
		}
	}
	return strings.Join(out, "\n")
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// breakCosts ranks the tokens after which a line may be broken. Each open bracket adds bracketCost.
var breakCosts = map[token.Token]int{
	token.COMMA: 1, token.LOR: 2, token.LAND: 3, token.ADD: 4, token.SUB: 4, token.MUL: 5, token.QUO: 5, token.ASSIGN: 1, token.DEFINE: 1,
}

const bracketCost = 5

// wrap breaks the long lines of formatted Go, and formats it again.
func wrap(source []byte) ([]byte, error) {
	var out bytes.Buffer
	for line := range bytes.Lines(source) {
		// Formatting indents the rest of a broken line, and may put spaces round its operators.
		room := codeWidth - tabWidth*(len(line)-len(bytes.TrimLeft(line, "\t")))
		for len(line) > room {
			at := breakpoint(line, max(room-4*tabWidth, codeWidth/3))
			if at == 0 {
				break
			}
			out.Write(append(slices.Clip(line[:at]), '\n'))
			line = line[at:]
		}
		out.Write(line)
	}
	if out.Len() == len(source) {
		return source, nil
	}
	return format.Source(out.Bytes())
}

// breakpoint returns the best place in the second half of the room, or else the nearest, or 0.
func breakpoint(line []byte, room int) (at int) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", 1, len(line))
	s.Init(file, line, nil, 0)
	for depth, best, binary := 0, 0, false; ; {
		pos, t, _ := s.Scan()
		end := file.Offset(pos) + len(t.String())
		if t == token.EOF || end > room && at > 0 || end >= len(line)-1 {
			return at
		}
		if cost := breakCosts[t] + bracketCost*depth; breakCosts[t] > 0 && binary && (at < room/2 || cost <= best) {
			at, best = end, cost
		}
		switch binary = t.IsLiteral(); t {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth, binary = depth-1, true
		}
	}
}
