package formula

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	symbol tokenKind = iota // an operator, a bracket or a keyword
	number
	name
	endOfLine
	endOfText
)

type token struct {
	kind   tokenKind
	text   string
	offset int
	indent int // of the line that the token is on
}

func (t token) String() string {
	switch t.kind {
	case endOfLine:
		return "the end of the line"
	case endOfText:
		return "the end of the formula"
	}
	return `"` + t.text + `"`
}

var (
	numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	symbolPattern = regexp.MustCompile(`^(\*\*|\.[*/.]|[<>=!]=|[-+*/^<>='()\[\],:])`)

	keywords = []string{"and", "else", "for", "if", "not", "on", "or", "remember", "while"}

	// lookalikes are what other languages, and text pasted from papers, have for our symbols.
	lookalikes = map[rune]string{
		'−': "-", '–': "-", '×': "*", '·': "*", '@': "*", '÷': "/", '′': "'", '’': "'",
		'≤': "<=", '≥': ">=", '≠': "!=", '&': "and", '|': "or, abs(a) or norm(v)", '!': "not",
		'{': "(", '}': ")", ';': "each statement on its own line",
	}
)

// leading returns the runes at the start of text that are in a class.
func leading(text string, in func(rune) bool) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, in))]
}

func leadingName(text string) string {
	if first, _ := utf8.DecodeRuneInString(text); !unicode.IsLetter(first) && first != '_' {
		return ""
	}
	return leading(text, func(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) })
}

// leadingBlank returns spaces or a comment.
func leadingBlank(text string) string {
	if strings.HasPrefix(text, "#") {
		return leading(text, func(r rune) bool { return r != '\n' })
	}
	return leading(text, func(r rune) bool { return r == '\t' || r == '\r' || unicode.Is(unicode.Z, r) })
}

// IsName reports whether s can name a value or a function.
func IsName(s string) bool {
	return s != "" && leadingName(s) == s && !slices.Contains(keywords, s)
}

// lex splits the text into tokens. It marks the ends of lines only in a
// block, and only where a statement could end.
func (p *parser) lex(text string, block bool) {
	open, indent, lineStart := 0, -1, 0
	for i := 0; i < len(text); {
		if blank := leadingBlank(text[i:]); blank != "" {
			i += len(blank)
			continue
		}
		if text[i] == '\n' {
			if block && open == 0 && p.canEndLine() {
				p.tokens = append(p.tokens, token{kind: endOfLine, offset: i})
				indent = -1
			}
			i++
			lineStart = i
			continue
		}
		if indent < 0 {
			margin := text[lineStart:i]
			if block && strings.Contains(margin, "\t") {
				p.fail(Errorf(p.at(i), "this line is indented with a tab").WithCure("indent with spaces"))
			}
			indent = utf8.RuneCountInString(margin)
		}
		t := p.scan(text[i:], i)
		t.offset, t.indent = i, indent
		switch t.text {
		case "(", "[":
			open++
		case ")", "]":
			open--
		}
		p.tokens = append(p.tokens, t)
		i += len(t.text)
	}
	end := 0
	if n := len(p.tokens); n > 0 {
		end = p.tokens[n-1].offset + len(p.tokens[n-1].text)
	}
	p.tokens = append(p.tokens, token{kind: endOfText, offset: end, indent: -1})
}

func (p *parser) canEndLine() bool {
	if len(p.tokens) == 0 {
		return false
	}
	last := p.tokens[len(p.tokens)-1]
	return last.kind == number || last.kind == name || slices.Contains([]string{")", "]", "'", ":"}, last.text)
}

// scan returns the token that rest starts with.
func (p *parser) scan(rest string, offset int) token {
	if s := numberPattern.FindString(rest); s != "" {
		// In 1..n and 1./v the point belongs to the operator.
		if strings.HasSuffix(s, ".") && symbolPattern.MatchString(rest[len(s)-1:]) && !strings.HasPrefix(rest[len(s):], "**") {
			s = s[:len(s)-1]
		}
		return token{kind: number, text: s}
	}
	if s := leadingName(rest); slices.Contains(keywords, s) {
		return token{kind: symbol, text: s}
	} else if s != "" {
		return token{kind: name, text: s}
	}
	s := symbolPattern.FindString(rest)
	if s == "" {
		r, _ := utf8.DecodeRuneInString(rest)
		err := Errorf(p.at(offset), "unexpected character %q", r)
		if ours, ok := lookalikes[r]; ok {
			err.Cure = "write " + ours
		} else if strings.HasPrefix(rest, ".^") {
			err.Cure = "write ^, which works element by element"
		}
		p.fail(err)
	}
	return token{kind: symbol, text: s}
}
