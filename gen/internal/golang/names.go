package golang

import (
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/runenames"
)

// Namer turns a spec's names into distinct ASCII identifiers that hide nothing
// of Go's own, nor a package that generated code imports. The zero value is ready.
type Namer struct {
	taken map[string]bool
	// tried counts the suffixes already used on each stem.
	tried map[string]int
	// outer holds the identifiers of the enclosing package, if there is one.
	outer *Namer
}

var imported = strings.Fields("compiled context elementary fmath init linalg linear main math mixture panel simd slices solvers store symmetric")

// Reserve keeps identifiers for another use.
func (n *Namer) Reserve(identifiers ...string) {
	if n.taken == nil {
		n.taken, n.tried = map[string]bool{}, map[string]int{}
	}
	for _, id := range identifiers {
		n.taken[id] = true
	}
}

// Fresh returns a new unexported identifier that resembles hint.
func (n *Namer) Fresh(hint string) string { return n.unique(camel(hint, unicode.ToLower)) }

// Exported returns a new exported identifier that resembles hint.
func (n *Namer) Exported(hint string) string { return n.unique(camel(hint, unicode.ToUpper)) }

func (n *Namer) unique(stem string) string {
	id := stem
	if n.Reserve(); unicode.IsDigit(rune(stem[len(stem)-1])) {
		stem += "v"
	}
	for n.taken[id] || n.outer != nil && n.outer.taken[id] || slices.Contains(imported, id) || token.IsKeyword(id) || types.Universe.Lookup(id) != nil {
		n.tried[stem]++
		id = stem + strconv.Itoa(n.tried[stem]+1)
	}
	n.Reserve(id)
	return id
}

// scope returns a function that frees the given identifiers, and their suffixes, for use again.
func (n *Namer) scope() (end func(identifiers []string)) {
	n.Reserve()
	tried := maps.Clone(n.tried)
	return func(identifiers []string) {
		for _, id := range identifiers {
			delete(n.taken, id)
		}
		n.tried = tried
	}
}

// camel joins the words of name, spelling out letters such as φ.
func camel(name string, first func(rune) rune) string {
	var spelt strings.Builder
	for _, r := range name {
		if r > unicode.MaxASCII && unicode.IsLetter(r) {
			words := strings.ToLower(runenames.Name(r))
			spelt.WriteString("_" + words[strings.LastIndex(words, " ")+1:] + "_")
		} else {
			spelt.WriteRune(r)
		}
	}
	var id []rune
	for word := range strings.FieldsFuncSeq(spelt.String(), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		id = append(id, []rune(strings.ToUpper(word[:1])+word[1:])...)
	}
	if len(id) == 0 || unicode.IsDigit(id[0]) {
		id = append([]rune{'v'}, id...)
	}
	id[0] = first(id[0])
	return string(id)
}
