package formula

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Locator maps a byte offset in a formula's text, from 0 to its length, to a
// place in the file that holds the formula.
type Locator func(offset int) Pos

// At is the Locator of a formula that is the whole of s.
func (s *Source) At(offset int) Pos {
	before := s.Text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return Pos{s, 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(line)}
}

// String returns file:line:col.
func (p Pos) String() string {
	if p.Source == nil {
		return fmt.Sprintf("%d:%d", p.Line, p.Col)
	}
	return fmt.Sprintf("%s:%d:%d", p.Source.Name, p.Line, p.Col)
}

// Error is a fault at a place in a spec.
type Error struct {
	Pos  Pos
	Msg  string
	Cure string // what to do about it; may be empty
}

// Errorf returns an Error with no cure.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Msg: fmt.Sprintf(format, args...)}
}

// WithCure sets the cure and returns e.
func (e *Error) WithCure(cure string) *Error {
	e.Cure = cure
	return e
}

// Error returns the place and the message, the source line with a caret
// under it, and the cure.
func (e *Error) Error() string {
	s := e.Msg
	if e.Pos != (Pos{}) {
		s = e.Pos.String() + ": " + s + e.Pos.excerpt()
	}
	if e.Cure != "" {
		s += "\n  " + e.Cure
	}
	return s
}

// excerpt returns the part of p's line that is near p, and a caret.
func (p Pos) excerpt() string {
	const reach = 100 // runes on each side
	if p.Source == nil {
		return ""
	}
	lines := strings.Split(p.Source.Text, "\n")
	if p.Line < 1 || p.Line > len(lines) {
		return ""
	}
	line := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, lines[p.Line-1]))
	col := min(max(p.Col-1, 0), len(line))
	from := max(col-reach, 0)
	shown := strings.TrimRight(string(line[from:min(col+reach, len(line))]), " ")
	return "\n    " + shown + "\n    " + strings.Repeat(" ", col-from) + "^"
}

// DidYouMean returns a cure that names the known word nearest to word, or ""
// when none is near.
func DidYouMean(word string, known []string) string {
	best, limit := "", min(1+utf8.RuneCountInString(word)/4, 3)
	for _, k := range slices.Sorted(slices.Values(known)) {
		d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(k))
		if k != word && d <= limit && d < utf8.RuneCountInString(k) {
			best, limit = k, d-1
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %s?", best)
}
