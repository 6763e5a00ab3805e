package data

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/optbench/optbench/problems/internal/memory"
)

// levels are the distinct values of a category, in order.
type levels struct {
	names []string
	// ofWord and ofNumber give a cell's place in names.
	ofWord   []int32
	ofNumber map[float64]int32
	// merged holds the first two spellings, if any, that were taken as one level.
	merged []string
}

// newLevels sorts the values of some cells as R's factor does: numbers by size,
// and words by the Unicode collation. If there are words, numbers count as words too.
// Unless it is literal, words with one spellingKey are one level, named by the commonest.
func newLevels(w *words, cells iter.Seq[float64], literal bool) (*levels, error) {
	const perLevel = 200 // bytes of names, keys and maps
	l, uses := &levels{ofWord: make([]int32, w.count()), ofNumber: map[float64]int32{}}, make([]int, w.count())
	var err error
	for cell := range cells {
		if code := wordCode(cell); code >= 0 {
			uses[code]++
			continue
		}
		known := len(l.ofNumber)
		l.ofNumber[cell] = 0
		if len(l.ofNumber) > known && known&0xffff == 0xffff {
			if err = memory.Need("listing its levels", perLevel*float64(known)); err != nil {
				return nil, err
			}
		}
	}
	if err = memory.Need("listing its levels", perLevel*float64(w.count()+len(l.ofNumber))+8*float64(len(w.text))); err != nil {
		return nil, err
	}
	for _, v := range slices.Sorted(maps.Keys(l.ofNumber)) {
		l.ofNumber[v], l.names = int32(len(l.names)), append(l.names, numberName(v))
	}
	if slices.ContainsFunc(uses, func(count int) bool { return count > 0 }) {
		l.addWords(w, uses, literal)
		l.sort()
	}
	return l, nil
}

func (l *levels) addWords(w *words, uses []int, literal bool) {
	commonest := map[string]int{}
	for code, count := range uses {
		if count == 0 {
			continue
		}
		name := levelName(w.word(code))
		key := name
		if !literal {
			key = spellingKey(name)
		}
		other, seen := commonest[key]
		if !seen {
			commonest[key], l.ofWord[code], l.names = code, int32(len(l.names)), append(l.names, name)
			continue
		}
		level := l.ofWord[other]
		l.ofWord[code] = level
		if l.merged == nil && name != l.names[level] {
			l.merged = []string{l.names[level], name}
		}
		if count > uses[other] {
			commonest[key], l.names[level] = code, name
		}
	}
}

// innerCapital matches a capital that neither a shift lock nor a habit of spelling would put there.
var innerCapital = matcher(`\p{Ll}\p{Lu}`)

// spellingKey evens out letter case, full-width letters and a last full stop. It spares words that case does tell
// apart: those with an innerCapital, and those of one or two different letters, such as the genotypes AA, Aa and aa.
func spellingKey(name string) string {
	if innerCapital(name) {
		return name
	}
	key := strings.ToLower(strings.TrimSuffix(narrowed(name), "."))
	var letters []rune
	for _, r := range key {
		if unicode.IsLetter(r) && !slices.Contains(letters, r) {
			letters = append(letters, r)
		}
		if len(letters) > 2 || key == "no" {
			return key
		}
	}
	return name
}

func (l *levels) sort() {
	collator, order, keys := collate.New(language.Und), make([]int32, len(l.names)), make([][]byte, len(l.names))
	var buffer collate.Buffer
	for k, name := range l.names {
		buffer.Reset()
		order[k], keys[k] = int32(k), slices.Clone(collator.KeyFromString(&buffer, name))
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(bytes.Compare(keys[a], keys[b]), strings.Compare(l.names[a], l.names[b]))
	})
	rank, names := make([]int32, len(order)), make([]string, len(order))
	for to, from := range order {
		rank[from], names[to] = int32(to), l.names[from]
	}
	for code, k := range l.ofWord {
		l.ofWord[code] = rank[k]
	}
	for v, k := range l.ofNumber {
		l.ofNumber[v] = rank[k]
	}
	l.names = names
}

// of returns the level of one of the cells from which l was made.
func (l *levels) of(cell float64) int32 {
	if code := wordCode(cell); code >= 0 {
		return l.ofWord[code]
	}
	return l.ofNumber[cell]
}

// levelName evens out the differences that a reader cannot see.
func levelName(word string) string {
	unseen := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u200b' || r == '\ufeff' }
	return norm.NFC.String(strings.Join(strings.FieldsFunc(unquote(word), unseen), " "))
}

func numberName(v float64) string {
	if v == 0 {
		return "0" // and not -0
	}
	if plain := strconv.FormatFloat(v, 'f', -1, 64); len(plain) <= 20 {
		return plain
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// spellingNote points out two spellings that were taken as one level, or else two that
// were not, although they differ only in letter case. If there are none it returns "".
func (l *levels) spellingNote() string {
	if l.merged != nil {
		return fmt.Sprintf("spellings such as %s and %s are taken as one; to keep them apart, list the column under --categories", quote(l.merged[0]), quote(l.merged[1]))
	}
	for k := 1; k < len(l.names); k++ {
		if strings.EqualFold(l.names[k-1], l.names[k]) {
			return fmt.Sprintf("%s and %s differ only in letter case, and are kept apart; spell them alike if they are one", quote(l.names[k-1]), quote(l.names[k]))
		}
	}
	return ""
}

// listed quotes the first few names, for a message.
func listed(names []string) string {
	const most = 6
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, quote(name))
	}
	if len(names) > most {
		shown[most-1] = "..."
	}
	return strings.Join(shown, ", ")
}
