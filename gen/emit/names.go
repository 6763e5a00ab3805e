package emit

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/runenames"
)

// Namer turns a spec's names into distinct ASCII identifiers that hide nothing
// of Go's own, nor a package that generated code imports. The zero value is ready.
type Namer struct {
	given map[string]string
	taken map[string]bool
}

var imported = map[string]bool{
	"fmath": true, "simd": true, "math": true, "solvers": true, "slices": true, "context": true,
	"init": true, "main": true,
}

// Reserve keeps identifiers for the generator's own use.
func (n *Namer) Reserve(identifiers ...string) {
	if n.taken == nil {
		n.given, n.taken = map[string]string{}, map[string]bool{}
	}
	for _, id := range identifiers {
		n.taken[id] = true
	}
}

// Name returns the unexported identifier for name, the same one each time.
func (n *Namer) Name(name string) string {
	if n.given[name] == "" {
		id := n.Fresh(name)
		n.given[name] = id
	}
	return n.given[name]
}

// Fresh returns a new unexported identifier that resembles hint.
func (n *Namer) Fresh(hint string) string { return n.unique(camel(hint, unicode.ToLower)) }

// Exported returns a new exported identifier that resembles hint.
func (n *Namer) Exported(hint string) string { return n.unique(camel(hint, unicode.ToUpper)) }

func (n *Namer) unique(base string) string {
	id := base
	if unicode.IsDigit(rune(base[len(base)-1])) {
		base += "v"
	}
	for i := 2; n.taken[id] || imported[id] || token.IsKeyword(id) || types.Universe.Lookup(id) != nil; i++ {
		id = base + strconv.Itoa(i)
	}
	n.Reserve(id)
	return id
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

// Comment returns text as one line of comment, "// " included, which can be
// neither code nor a directive. jennifer's Comment takes it as it is.
func Comment(text string) string {
	// go vet and gofmt take "// +build" for a constraint wherever it stands.
	return strings.TrimRight("// "+strings.ReplaceAll(oneLine(text), "+build", "+ build"), " ")
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}
